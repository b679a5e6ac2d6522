"""The words that algui uses, each explained before another needs it."""

TERMS = {
    "The data": {
        "Pool": "All that is to be labeled.",
        "Row": "One item of the pool. Rows count from 0. A row that lacks a coordinate is "
        "unusable: it is kept, but never asked or labeled.",
        "Point": "A position. Rows at one position are one point, and get one label.",
        "Labeling": "One way to call every point positive or negative that the hypothesis class "
        "allows. In the plane, that is a way to cut the points with a straight line.",
    },
    "Asking": {
        "Query": "The point that you are asked about. It wears a ring.",
        "Version space": "The labelings that still fit every answer.",
        "Prior": "How likely each labeling is thought to be: all alike (uniform), by the share of "
        "separators that give it (volume), or by its widest gap (margin).",
        "Mass": "How much of the prior some labelings hold together.",
        "Strategy": "The rule that picks the query. Greedy picks the point that splits the mass "
        "of the version space most evenly.",
        "Shrinkage": "How much mass a query is expected to rule out.",
    },
    "Labels": {
        "Asked": "You gave the label.",
        "Inferred": "Every labeling that still fits agrees on it. It is right if your answers "
        "are, and if the class holds the true labeling.",
        "Open": "The labelings that still fit disagree on it.",
        "Predicted": "A best guess, which may be wrong.",
        "Identified": "One labeling is left, so every label is asked or inferred.",
    },
    "Mistakes": {
        "Essential point": "One of the few answered points that pin an identified labeling.",
        "Double-check": "Asks the essential points again. If a line does separate the classes, a "
        "wrong result shows on one of them.",
        "Spot check": "Asks about a random row without showing its label. A series of them bounds "
        "the number of wrong rows, also where no line fits.",
        "Conflict": "A few answers that no labeling fits together.",
        "Exception": "An answer that is kept, but from which nothing is inferred.",
        "Tolerant mode": "Expects a share of the answers to be wrong. Labels are then predicted, "
        "each with a confidence, and none is inferred.",
    },
    "Trees": {
        "Query tree": "What a strategy asks after each possible series of answers. Each leaf is "
        "one labeling.",
        "Q": "The expected number of queries: the tree's mean depth under the prior.",
        "Optimal": "A tree with the least Q. It is proven so if it meets a lower bound.",
        "Gap": "Greedy's Q divided by the optimal Q.",
        "Ties": "Queries that are equally good for greedy. They wear faint rings.",
    },
}
