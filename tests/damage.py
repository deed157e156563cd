"""A strategy for fuzzing: good bytes or text, slightly spoilt."""

from hypothesis import strategies as st


@st.composite
def damaged(draw, good):
    """`good`, with up to three short stretches replaced."""
    junk = (
        st.binary(max_size=3)
        if isinstance(good, bytes)
        else st.text("abcdy0123456789-/,= ", max_size=3)
    )
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(good)))
        patch = draw(junk)
        good = good[:start] + patch + good[start + draw(st.sampled_from([0, 1, len(patch)])) :]
    return good
