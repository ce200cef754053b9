//! Words as sets of bits.

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(position)
    })
}

/// Those of 32 bits whose positions are from `start` up to, but without, `end`.
#[inline(always)]
pub(crate) fn between(start: i128, end: i128) -> u32 {
    let below = |end: i128| ((1u64 << end.clamp(0, 32)) - 1) as u32;
    below(end) & !below(start)
}
