// Pages through the views. A line is parsed only when it is shown, so a long list opens quickly.
const views = [], parts = [];
for (const line of byId("data").textContent.split("\n")) {
  if (line) (line[0] === "[" ? views : parts).push(line);
}
let current = 1;

function show(wanted) {
  current = Math.max(1, Math.min(views.length, Math.trunc(wanted) || 1));
  const own = JSON.parse(views[current - 1]).map((number) => JSON.parse(parts[number]));
  byId("drawing").innerHTML = own.filter((part) => typeof part === "string").join("");
  byId("note").textContent = own.find((part) => part.note)?.note ?? "";
  solid.show(own.filter((part) => part.cells));
  byId("number").value = current;
  byId("first").disabled = byId("previous").disabled = current === 1;
  byId("last").disabled = byId("next").disabled = current === views.length;
}

function go(wanted) {
  show(wanted);
  location.replace(`#${current}`);
}

const moves = {
  ArrowLeft: () => go(current - 1),
  ArrowRight: () => go(current + 1),
  PageUp: () => go(current - 10),
  PageDown: () => go(current + 10),
  Home: () => go(1),
  End: () => go(views.length),
};
byId("first").onclick = moves.Home;
byId("previous").onclick = moves.ArrowLeft;
byId("next").onclick = moves.ArrowRight;
byId("last").onclick = moves.End;
byId("number").onchange = (event) => go(Number(event.target.value));
onhashchange = () => show(Number(location.hash.slice(1)));
onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.id === "number") return;
  const pages = views.length > 1 && event.target.id !== "apart";
  const action = (pages && moves[event.key]) || solid.keys[event.key.toLowerCase()];
  if (action) {
    event.preventDefault();
    action();
  }
};

byId("count").textContent = views.length.toLocaleString("en");
byId("number").max = views.length;
document.querySelector("nav").hidden = byId("paging-keys").hidden = views.length < 2;
const frame = document.querySelector("#flat svg");
const { width, height } = frame.viewBox.baseVal;
frame.style.width = `${width * Math.max(1, Math.min(2, (0.7 * innerHeight) / height))}px`;
onhashchange();
