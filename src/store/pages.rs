//! Large zeroed arrays that cost memory only where they are used.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU32;

use memmap2::{MmapOptions, MmapRaw};

use crate::kernel::Tile;
use crate::{Error, Result};

/// A type for which all zeros is a value, and which needs no `Drop`.
///
/// # Safety
///
/// That must be so, and its alignment must be at most a page.
pub(crate) unsafe trait Zeroed {}

// SAFETY: an integer.
unsafe impl Zeroed for u32 {}
// SAFETY: an integer.
unsafe impl Zeroed for AtomicU32 {}
// SAFETY: 32 integers, aligned to a cache line.
unsafe impl Zeroed for Tile {}
// SAFETY: an array has nothing but its elements.
unsafe impl<T: Zeroed, const N: usize> Zeroed for [T; N] {}

/// An array in address space of its own. It never moves, so growing into it copies nothing, and it is
/// on huge pages where the system allows, which spares most TLB misses.
pub(crate) struct Pages<T> {
    map: MmapRaw,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Zeroed> Pages<T> {
    const HUGE_PAGE: usize = 2 << 20;

    pub fn new(len: usize) -> Result<Self> {
        let mut bytes = len * size_of::<T>();
        let is_huge = bytes >= Self::HUGE_PAGE / 2;
        if is_huge {
            // Linux aligns a mapping to huge pages if its length is a multiple of one.
            bytes = bytes.next_multiple_of(Self::HUGE_PAGE);
        }
        let map = MmapOptions::new().len(bytes.max(1)).no_reserve_swap().map_anon();
        let map = map.map_err(|_| Error::OutOfMemory { budget: bytes })?;
        #[cfg(target_os = "linux")]
        if is_huge {
            // Only a hint: without it the run is slower.
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Ok(Pages { map: map.into(), len, element: PhantomData })
    }

    /// As many as `len` elements, or fewer if the system will not promise that many.
    pub fn up_to(len: usize) -> Result<Self> {
        let len = len.min(isize::MAX as usize / 2 / size_of::<T>());
        Self::new(len).or_else(|error| if len > 1024 { Self::up_to(len / 2) } else { Err(error) })
    }
}

impl<T: Zeroed> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the map is page-aligned, long enough, began as zeros and was only ever used as `T`s.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().cast(), self.len) }
    }
}

impl<T: Zeroed> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and `&mut self` makes the access exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().cast(), self.len) }
    }
}
