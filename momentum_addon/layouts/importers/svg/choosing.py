"""Leaves out the figures of a drawing that could be mistaken for its track: frames, lettering and
land."""

from .figures import Figure

MINOR = 1 / 4  # of a figure's size: a smaller one is only a detail of it
SPECK = 1 / 16  # used instead of MINOR against a figure that is seldom a track


def candidates(figures: list[Figure]) -> list[Figure]:
    """Returns the figures that may be the track, of which there is always one. Square frames are
    left out first, then rounded frames, then fills."""
    figures = [own for own in figures if not (own.is_square and _is_frame(own, figures))]
    figures = [own for own in figures if not (own.is_rectangle and _is_frame(own, figures))]
    strokes = [figure for figure in figures if figure.is_stroked]
    least = MINOR * max(figure.size for figure in figures)
    # An open stroke may be a pit lane, and a rectangle a legend.
    if any(_weighted_size(own, own.is_closed and not own.is_rectangle) >= least for own in strokes):
        return strokes
    return figures


def _weighted_size(figure: Figure, is_likely: bool) -> float:
    return figure.size if is_likely else figure.size / 2


def _is_frame(own: Figure, figures: list[Figure]) -> bool:
    """Tells whether a rectangle is a frame or a background, judging by the other figures."""
    if own.is_square:
        least = own.size * (SPECK if own.is_stroked else 0.0)
        rivals = (o for o in figures if not o.is_square or (o.is_stroked and _encloses(own, o)))
    else:
        least = own.size * (MINOR if own.is_stroked else SPECK)
        # A filled rectangle within is an infield, or the inner edge of the same outline.
        rivals = (o for o in figures if _encloses(own, o) and (o.is_stroked or not o.is_rectangle))
    # A fill within may be a lake, unless the rectangle follows the page's edge.
    return any(
        _weighted_size(o, o.is_closed and (o.is_stroked or own.spans_page)) >= least for o in rivals
    )


def _encloses(outer: Figure, inner: Figure) -> bool:
    (left, top), (right, bottom) = outer.box
    (x0, y0), (x1, y1) = inner.box
    return inner.size < outer.size and left <= x0 and top <= y0 and x1 <= right and y1 <= bottom
