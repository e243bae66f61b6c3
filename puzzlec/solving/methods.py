"""The names of the built-in methods, what each is for, and the engines that have them."""

from puzzlec.backends.solver import Goal

GLANCE, SEARCH, RESTARTS, FRONTIER = "glance", "search", "restarts", "frontier"
SAT, GATES, TESTING = "sat", "sat-without-cuts", "generate-and-test"
PARTITIONS = "partitions"
GOALS_OF_METHOD = {
    GLANCE: set(Goal),
    SEARCH: set(Goal),
    RESTARTS: {Goal.FIRST},
    FRONTIER: {Goal.COUNT},
    SAT: set(Goal),
    GATES: set(Goal),
    TESTING: set(Goal),
    PARTITIONS: {Goal.COUNT},
}
METHODS_OF_ENGINE = {
    "auto": tuple(GOALS_OF_METHOD),
    "cover": (GLANCE, SEARCH, RESTARTS, FRONTIER, TESTING),
    "sat": (SAT, GATES),
}
