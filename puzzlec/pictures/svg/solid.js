// A solid that turns and comes apart. Points are (layer, row, column), counted up, nearer and right.
const solid = (() => {
  const HOME = { yaw: -0.62, pitch: 0.5 }, STEP = Math.PI / 12, INK = "#22262b";
  const AXES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
  const view = byId("solid"), apart = byId("apart");
  let { yaw, pitch } = HOME, pieces = [];

  const plus = (a, b, times = 1) => a.map((x, i) => x + times * b[i]);
  const negated = (a) => a.map((x) => -x);
  const mean = (points) => points.reduce((sum, p) => plus(sum, p, 1 / points.length), [0, 0, 0]);

  // Gives right, down and away.
  function seen([layer, row, column]) {
    const away = column * Math.sin(yaw) - row * Math.cos(yaw);
    return [
      column * Math.cos(yaw) + row * Math.sin(yaw),
      -layer * Math.cos(pitch) - away * Math.sin(pitch),
      away * Math.cos(pitch) - layer * Math.sin(pitch),
    ];
  }

  // A piece's skin. An edge is drawn only where the skin does not go on flat.
  function facesOf(cells) {
    const own = new Set(cells.map(String)), has = (cell) => own.has(String(cell));
    return cells.flatMap((cell) => AXES.flatMap((axis, i) => {
      const u = AXES[(i + 1) % 3], v = AXES[(i + 2) % 3], ways = [u, v, negated(u), negated(v)];
      return [axis, negated(axis)].filter((normal) => !has(plus(cell, normal))).map((normal) => {
        const centre = plus(cell, normal, 0.5);
        const corners = ways.map((way, k) => plus(centre, plus(way, ways[(k + 3) % 4]), 0.5));
        const edges = ways.map((way) => !has(plus(cell, way)) || has(plus(plus(cell, way), normal)));
        return { cell, normal, centre, corners, edges };
      });
    }));
  }

  function shaded(colour, light) {
    const channels = colour.match(/\w\w/g).map((hex) => Math.min(255, parseInt(hex, 16) * light));
    return `rgb(${channels.map(Math.round)})`;
  }

  function draw() {
    if (!pieces.length) return;
    const middle = mean(pieces.flatMap((piece) => piece.cells));
    const shifts = pieces.map(({ cells }) =>
      plus(negated(middle), plus(mean(cells), middle, -1), apart.value / 40));
    const radius = pieces.reduce((most, { cells }, i) =>
      cells.reduce((far, cell) => Math.max(far, Math.hypot(...plus(cell, shifts[i]))), most), 0);
    const scale = 245 / (radius + 0.9), drawn = [];
    pieces.forEach(({ faces, colour, label }, i) => {
      const at = (point) => seen(plus(point, shifts[i])).map((x) => +(x * scale).toFixed(1));
      const showing = faces.filter((face) => seen(face.normal)[2] < -1e-6);
      const prominence = (face) => -at(face.centre)[2] - 2 * scale * seen(face.normal)[2];
      const labelled = showing.reduce((a, b) => (prominence(b) > prominence(a) ? b : a));
      for (const face of showing) {
        const [right, down, away] = seen(face.normal), [x, y] = at(face.centre);
        const light = 0.84 - 0.12 * right - 0.2 * down - 0.14 * away;
        const ring = face.corners.map((corner) => at(corner).slice(0, 2));
        const rim = ring.map((p, k) => (face.edges[k] ? `M${p} ${ring[(k + 1) % 4]}` : "")).join("");
        const svg =
          `<path d="M${ring.join(" ")}Z" fill="${shaded(colour, light)}" stroke="${shaded(colour, light * 0.86)}"/>` +
          `<path d="${rim}" fill="none" stroke="${INK}" stroke-width="1.8"/>` +
          (face === labelled
            ? `<text x="${x}" y="${y}" dy=".35em" font-size="${0.36 * scale}" font-weight="700" fill="${INK}">${label}</text>`
            : "");
        drawn.push({ depth: at(face.cell)[2], svg });
      }
    });
    view.innerHTML = drawn.sort((a, b) => b.depth - a.depth).map((face) => face.svg).join("");
  }

  function turn(across, down) {
    yaw += across;
    pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, pitch + down));
    draw();
  }

  function pull(amount) {
    apart.value = Number(apart.value) + amount;
    draw();
  }

  let grip = null;
  view.onpointerdown = (event) => {
    view.setPointerCapture(event.pointerId);
    grip = event;
  };
  view.onpointermove = (event) => {
    if (!grip) return;
    turn((event.clientX - grip.clientX) / 120, (event.clientY - grip.clientY) / 120);
    grip = event;
  };
  view.onlostpointercapture = () => (grip = null);
  apart.oninput = draw;
  byId("reset").onclick = () => {
    ({ yaw, pitch } = HOME);
    pull(-100);
  };

  return {
    show(shown) {
      pieces = shown.map((piece) => ({ ...piece, faces: facesOf(piece.cells) }));
      byId("space").hidden = !pieces.length;
      apart.disabled = pieces.length < 2;
      draw();
    },
    keys: {
      a: () => turn(-STEP, 0),
      d: () => turn(STEP, 0),
      w: () => turn(0, -STEP),
      s: () => turn(0, STEP),
      "+": () => pull(10),
      "=": () => pull(10),
      "-": () => pull(-10),
    },
  };
})();
