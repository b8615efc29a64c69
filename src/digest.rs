//! Content digests: the identity of a file, a definition or a plan.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The first 128 bits of a BLAKE3 hash.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Digest(u128);

impl Digest {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::truncate(blake3::hash(bytes))
    }

    /// The digest of a value. It may differ between platforms and releases, so it only keys the cache.
    pub fn of(value: &(impl Hash + ?Sized)) -> Self {
        let mut buffer = Buffer(Vec::with_capacity(1024));
        value.hash(&mut buffer);
        Self::of_bytes(&buffer.0)
    }

    pub fn followed_by(self, next: Self) -> Self {
        Self::of_bytes([self.to_bytes(), next.to_bytes()].as_flattened())
    }

    pub fn to_bytes(self) -> [u8; 16] {
        self.0.to_be_bytes()
    }

    pub fn truncate(hash: blake3::Hash) -> Self {
        Self(u128::from_be_bytes(std::array::from_fn(|index| hash.as_bytes()[index])))
    }
}

/// Collects what `Hash` writes, since BLAKE3 is many times faster on one long input than on many short ones.
struct Buffer(Vec<u8>);

impl Hasher for Buffer {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        Digest::of_bytes(&self.0).0 as u64
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl FromStr for Digest {
    type Err = ();

    fn from_str(hex: &str) -> Result<Self, ()> {
        u128::from_str_radix(hex, 16).ok().filter(|_| hex.len() == 32).map(Self).ok_or(())
    }
}
