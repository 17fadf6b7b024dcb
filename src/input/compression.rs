//! Gzip, zstd, bzip2 and xz, told by their first bytes. Each checksum is checked at its end.

use std::io::{BufRead, BufReader, Error, Read, Result};

use flate2::bufread::GzDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// The most memory that a stream's header may ask for, in bytes: that of `zstd --long`, and a
/// little more for xz's tables.
const WINDOW: u32 = 129 << 20;

#[derive(Clone, Copy)]
pub(super) enum Compression {
    Gzip,
    Zstd,
    Bzip2,
    Xz,
}

impl Compression {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // pzstd starts with a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            _ => None,
        }
    }

    pub fn decoder<'a>(self, packed: &'a mut dyn Read) -> Box<dyn Read + 'a> {
        let packed = BufReader::with_capacity(1 << 15, packed);
        match self {
            Self::Gzip => Box::new(Gzip(Some(GzDecoder::new(packed)))),
            Self::Zstd => {
                let mut frame = FrameDecoder::new();
                frame.set_max_window_size(WINDOW.into());
                Box::new(Zstd { packed, frame })
            }
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(packed)),
            Self::Xz => Box::new(lzma_rust2::XzReader::new_mem_limit(
                packed,
                true,
                WINDOW >> 10,
            )),
        }
    }
}

/// Unlike flate2's own reader of many members, this allows the zeros that bsdtar pads with.
struct Gzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        while let Some(member) = self.0.as_mut().filter(|_| !buffer.is_empty()) {
            if let read @ 1.. = member.read(buffer)? {
                return Ok(read);
            }
            let packed = member.get_mut();
            while let zeros @ 1.. = packed.fill_buf()?.iter().take_while(|&&b| b == 0).count() {
                packed.consume(zeros);
            }
            let has_more = !packed.fill_buf()?.is_empty();
            let ended = self.0.take().filter(|_| has_more);
            self.0 = ended.map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// ruzstd leaves it to its caller to join frames and to compare checksums.
struct Zstd<R> {
    packed: R,
    frame: FrameDecoder,
}

impl<R: BufRead> Read for Zstd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let Self { packed, frame } = self;
        while frame.can_collect() == 0 {
            if !frame.is_finished() {
                let block = frame.decode_blocks(&mut *packed, BlockDecodingStrategy::UptoBlocks(1));
                block.map_err(Error::other)?;
                continue;
            }
            let stated = frame.get_checksum_from_data();
            if stated.is_some() && stated != frame.get_calculated_checksum() {
                return Err(Error::other("the zstd stream fails its checksum"));
            }
            if packed.fill_buf()?.is_empty() {
                return Ok(0);
            }
            match frame.reset(&mut *packed) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => _ = std::io::copy(&mut packed.take(length.into()), &mut std::io::sink())?,
                outcome => outcome.map_err(Error::other)?,
            }
        }
        frame.read(buffer)
    }
}
