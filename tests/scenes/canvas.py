"""The picture of the dual view."""


def dual(studio):
    window = studio.window(
        "example:square,m=12,seed=4", answers=3, workspace="teach", panels=["dual", "labelings"]
    )
    studio.settle()
    window.store.view.highlight.set(window.panel("labelings").gallery.tiles.listing[6])
    return window
