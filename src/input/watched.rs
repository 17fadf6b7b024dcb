//! A reader that reports what passes through it.

use std::io::{Read, Result, Seek, SeekFrom};

/// The function is given the outcome of each read, and may change it.
pub(super) struct Watched<R, F>(pub R, pub F);

impl<R: Read, F: FnMut(Result<u64>) -> Result<u64>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        // So that a read of 0 always means the end.
        if buffer.is_empty() {
            return Ok(0);
        }
        let read = self.0.read(buffer).map(|read| read as u64);
        (self.1)(read).map(|read| read as usize)
    }
}

impl<R: Seek, F> Seek for Watched<R, F> {
    fn seek(&mut self, to: SeekFrom) -> Result<u64> {
        self.0.seek(to)
    }
}
