//! Little-endian numbers of up to eight bytes.

#[inline]
pub fn get(bytes: &[u8]) -> u64 {
    match *bytes {
        [a] => a.into(),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)),
    }
}

#[inline]
pub fn put(bytes: &mut [u8], bits: u64) {
    match <&mut [u8; 4]>::try_from(&mut *bytes) {
        Ok(word) => *word = (bits as u32).to_le_bytes(),
        Err(_) => bytes.iter_mut().zip(bits.to_le_bytes()).for_each(|(byte, new)| *byte = new),
    }
}

/// All the bits of `size` bytes.
#[inline]
pub fn mask(size: u32) -> u64 {
    u64::MAX >> (64 - 8 * size)
}
