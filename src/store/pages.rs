//! Large zeroed arrays that cost memory only where they are used.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU32, AtomicU64};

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
// SAFETY: an integer.
unsafe impl Zeroed for AtomicU64 {}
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

    /// An array that will be used all over.
    pub fn new(len: usize) -> Result<Self> {
        Self::with_small_pages(len, 0)
    }

    /// An array that will be used from its start, of `len` elements or, if the system will not promise
    /// that many, a half or a quarter and so on.
    pub fn reserve(len: usize) -> Result<Self> {
        // Clearing a huge page can take longer than a small run.
        Self::with_small_pages(len, Self::HUGE_PAGE)
            .or_else(|error| if len > 1024 { Self::reserve(len / 2) } else { Err(error) })
    }

    /// Asks for huge pages after the first `small` bytes.
    fn with_small_pages(len: usize, small: usize) -> Result<Self> {
        let mut bytes = len.saturating_mul(size_of::<T>()).min(isize::MAX as usize);
        let is_huge = bytes >= small + Self::HUGE_PAGE * 3 / 2;
        if is_huge {
            // Linux aligns a mapping to huge pages if its length is a multiple of one.
            bytes = bytes.next_multiple_of(Self::HUGE_PAGE);
        }
        let map = MmapOptions::new().len(bytes.max(1)).no_reserve_swap().map_anon();
        let map = map.map_err(|_| Error::OutOfMemory { budget: bytes })?;
        #[cfg(target_os = "linux")]
        if is_huge {
            // Only a hint: without it the run is slower.
            let _ = map.advise_range(memmap2::Advice::HugePage, small, bytes - small);
        }
        assert!(map.len() / size_of::<T>() >= len);
        Ok(Pages { map: map.into(), len, element: PhantomData })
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
