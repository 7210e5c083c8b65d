//! The type of a buffer's elements, flattened to the numbers in it.

use clport_ir::Scalar;
use serde::{Deserialize, Serialize};

/// A scalar, vector or struct, with C's layout. Bytes that no lane covers are padding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Element {
    /// As OpenCL spells it: `float4`, `Body`.
    pub name: String,
    pub size: u32,
    /// In order of offset; never empty.
    pub lanes: Vec<Lane>,
}

/// One number within an element.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lane {
    /// What follows the element's name to reach it: `.origin.x`. Empty for a scalar.
    pub path: String,
    pub offset: u32,
    pub scalar: Scalar,
}

impl Element {
    pub fn scalar(scalar: Scalar) -> Self {
        let lanes = vec![Lane { path: String::new(), offset: 0, scalar }];
        Element { name: scalar.name().into(), size: scalar.size(), lanes }
    }

    /// The numbers in `bytes`, element by element, each as its type and bits.
    pub fn numbers<'a>(&'a self, bytes: &'a [u8]) -> impl Iterator<Item = (Scalar, u64)> + 'a {
        bytes
            .chunks_exact(self.size as usize)
            .flat_map(|element| self.lanes.iter().map(|lane| (lane.scalar, lane.read(element))))
    }
}

impl Lane {
    /// Its bits, given bytes that start with its element.
    pub fn read(&self, element: &[u8]) -> u64 {
        let mut bits = [0; 8];
        let size = self.scalar.size() as usize;
        bits[..size].copy_from_slice(&element[self.offset as usize..][..size]);
        u64::from_le_bytes(bits)
    }
}
