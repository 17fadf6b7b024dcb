//! A reader that reports what passes through it.

use std::io::{Read, Result, Seek, SeekFrom};

/// The function is given the size of each read, and may fail it.
pub(super) struct Watched<R, F>(pub R, pub F);

impl<R: Read, F: FnMut(u64) -> Result<()>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        // So that a read of 0 always means the end.
        if buffer.is_empty() {
            return Ok(0);
        }
        let read = self.0.read(buffer)?;
        (self.1)(read as u64).map(|()| read)
    }
}

impl<R: Seek, F> Seek for Watched<R, F> {
    fn seek(&mut self, to: SeekFrom) -> Result<u64> {
        self.0.seek(to)
    }
}
