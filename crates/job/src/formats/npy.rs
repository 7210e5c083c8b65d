//! NumPy's `.npy`, in either byte order and either layout.

use super::{Table, fault, room_for, shape_in_elements};
use crate::files::Names;
use crate::number::Number;
use crate::{Buffer, Element, Lane};
use clport_ir::Scalar;
use clport_source::Diagnostic;
use npyz::{DType, Endianness, Field, NpyHeader, Order, TypeChar, TypeStr, WriterBuilder};

pub(super) fn read(file: &[u8], element: &Element, room: u64) -> Result<Table, Diagnostic> {
    let (header, data) = split(file).map_err(fault)?;
    let too_large = || fault("its header claims more data than it has");
    let shape: Vec<usize> =
        header.shape().iter().map(|&size| size.try_into().unwrap_or(usize::MAX)).collect();
    let item_size =
        header.dtype().num_bytes().ok_or_else(|| fault("it holds Python objects, not numbers"))?;
    let size = shape.iter().try_fold(item_size, |size, &next| size.checked_mul(next));
    let data = size.and_then(|size| data.get(..size)).ok_or_else(too_large)?;
    let mut data = match header.order() {
        Order::Fortran if !data.is_empty() => from_fortran_order(data, &shape, item_size),
        _ => data.to_vec(),
    };
    let mut shape: Vec<usize> = shape.into_iter().rev().collect();
    let DType::Plain(plain) = header.dtype() else {
        return records(&header.dtype(), data, element, shape).map_err(fault);
    };
    let scalar =
        scalar_of(&plain).ok_or_else(|| fault(format!("its type, `{plain}`, is not a number")))?;
    to_little_endian(&header.dtype(), &mut data);
    if plain.type_char() == TypeChar::Complex {
        shape.insert(0, 2);
    }
    let shape = shape_in_elements(shape, element);
    if element.dense_scalar() == Some(scalar) {
        return Ok(Table { bytes: data, shape });
    }
    let mut bytes = room_for(element, data.len() / scalar.size() as usize, room)?;
    let stored = Element::scalar(scalar);
    let mut numbers = stored.numbers(&data).map(|(scalar, bits)| Number::of(scalar, bits));
    element
        .write_numbers(&mut bytes, |lane| numbers.next().map_or(Ok(0), |n| n.bits(lane)))
        .map_err(fault)?;
    Ok(Table { bytes, shape })
}

/// The header and the data. The header's parser recurses, and multiplies sizes without care, so it
/// is shown only what NumPy could have written.
fn split(file: &[u8]) -> Result<(NpyHeader, &[u8]), String> {
    let text = match file.strip_prefix(b"\x93NUMPY") {
        Some([1, _, a, b, rest @ ..]) => rest.get(..u16::from_le_bytes([*a, *b]).into()),
        Some([_, _, a, b, 0, 0, rest @ ..]) => rest.get(..u16::from_le_bytes([*a, *b]).into()),
        _ => return Err("it is not a .npy file, as `numpy.save` writes".into()),
    };
    let text = String::from_utf8_lossy(text.ok_or("it ends within its header")?);
    let depths = text.chars().scan(0, |depth, letter| {
        *depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        Some(*depth)
    });
    let after_shape = text.rsplit("shape").next().unwrap_or_default();
    let sizes = after_shape.split(|letter: char| !letter.is_ascii_digit()).flat_map(str::parse);
    if depths.max() > Some(8) || sizes.map(|size: f64| size.max(1.0)).product::<f64>() > 1e15 {
        return Err("its header is damaged".into());
    }
    let mut rest = file;
    let header = NpyHeader::from_reader(&mut rest);
    Ok((header.map_err(|error| format!("its header is damaged: {error}"))?, rest))
}

fn scalar_of(plain: &TypeStr) -> Option<Scalar> {
    match (plain.type_char(), plain.size_field()) {
        (TypeChar::Bool, _) => Some(Scalar::U8),
        (TypeChar::Int, size) => Some(Scalar::integer(size as u32, true)),
        (TypeChar::Uint, size) => Some(Scalar::integer(size as u32, false)),
        (TypeChar::Float, 2) => Some(Scalar::F16),
        (TypeChar::Float, 4) | (TypeChar::Complex, 8) => Some(Scalar::F32),
        (TypeChar::Float, 8) | (TypeChar::Complex, 16) => Some(Scalar::F64),
        _ => None,
    }
}

/// A structured array is taken as it lies, as a host program would pass it.
fn records(
    dtype: &DType,
    mut bytes: Vec<u8>,
    element: &Element,
    shape: Vec<usize>,
) -> Result<Table, String> {
    let (name, size) = (&element.name, element.size as usize);
    if dtype.num_bytes() != Some(size) {
        return Err(format!("its records do not have {size} bytes, as `{name}` has"));
    }
    if !bytes.is_empty() && !agrees(dtype, 0, element) {
        return Err(format!(
            "its records have whole numbers where `{name}` has floats, or the reverse, or floats of another width"
        ));
    }
    to_little_endian(dtype, &mut bytes);
    Ok(Table { bytes, shape: if shape.len() < 2 { Vec::new() } else { shape } })
}

/// Whether the fields of a `dtype` at `offset` are of the kinds of the lanes that start with them.
fn agrees(dtype: &DType, mut offset: usize, element: &Element) -> bool {
    let mut next = |part: &DType| {
        let start = offset;
        offset += part.num_bytes().unwrap_or(0);
        agrees(part, start, element)
    };
    match dtype {
        DType::Array(len, part) => *len == 0 || next(part),
        DType::Record(fields) => fields.iter().all(|field| next(&field.dtype)),
        DType::Plain(plain) => {
            let lane = element.lanes.iter().find(|lane| lane.offset as usize == offset);
            let is_like = |(lane, it): (&Lane, Scalar)| {
                lane.scalar == it || !lane.scalar.is_float() && !it.is_float()
            };
            lane.zip(scalar_of(plain)).is_none_or(is_like)
        }
    }
}

/// `bytes` holds any number of values of this type.
fn to_little_endian(dtype: &DType, bytes: &mut [u8]) {
    let size = |dtype: &DType| dtype.num_bytes().unwrap_or(0);
    match dtype {
        DType::Plain(plain) if plain.endianness() == Endianness::Big => {
            let size = scalar_of(plain).map_or(1, Scalar::size);
            bytes.chunks_exact_mut(size as usize).for_each(<[u8]>::reverse);
        }
        DType::Plain(_) => {}
        DType::Array(_, element) => to_little_endian(element, bytes),
        DType::Record(fields) => {
            for mut rest in bytes.chunks_exact_mut(size(dtype).max(1)) {
                for field in fields {
                    let place = rest.split_off_mut(..size(&field.dtype)).unwrap_or_default();
                    to_little_endian(&field.dtype, place);
                }
            }
        }
    }
}

fn from_fortran_order(data: &[u8], shape: &[usize], item_size: usize) -> Vec<u8> {
    let stored_at = |index: usize| {
        let step = |(rest, at), &size: &usize| (rest / size, at * size + rest % size);
        shape.iter().rev().fold((index, 0), step).1
    };
    let item = |index| &data[stored_at(index) * item_size..][..item_size];
    (0..data.len() / item_size).flat_map(item).copied().collect()
}

/// Lanes become the last axis. A struct of several types is written as `double`s, or as records if
/// it has a 64-bit integer, which a `double` cannot hold.
pub(super) fn write(buffer: &Buffer, bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let (element, first) = (&buffer.element, buffer.element.lanes[0].scalar);
    let is_uniform = element.lanes.iter().all(|lane| lane.scalar == first);
    let stored = if is_uniform { first } else { Scalar::F64 };
    let mut shape: Vec<u64> = buffer.shape.iter().rev().map(|&size| size as u64).collect();
    shape.extend(shape.is_empty().then_some(buffer.len as u64));
    let is_long = |lane: &Lane| matches!(lane.scalar, Scalar::I64 | Scalar::U64);
    if !is_uniform && element.lanes.iter().any(is_long) {
        let mut file = header(record_type(element)?, &shape)?;
        file.extend_from_slice(bytes);
        return Ok(file);
    }
    shape.extend(Some(element.lanes.len() as u64).filter(|&lanes| lanes > 1));
    let mut file = header(number_type(stored)?, &shape)?;
    if element.dense_scalar().is_some() {
        file.extend_from_slice(bytes);
        return Ok(file);
    }
    for (scalar, bits) in element.numbers(bytes) {
        let bits = if is_uniform { bits } else { scalar.float_value(bits).to_bits() };
        file.extend_from_slice(&bits.to_le_bytes()[..stored.size() as usize]);
    }
    Ok(file)
}

fn header(dtype: DType, shape: &[u64]) -> std::io::Result<Vec<u8>> {
    let mut file = Vec::new();
    let options = npyz::WriteOptions::new_header_only().dtype(dtype).shape(shape);
    options.writer(&mut file).write_header_only()?;
    Ok(file)
}

fn number_type(scalar: Scalar) -> std::io::Result<DType> {
    let kind = if scalar.is_float() { 'f' } else { ['u', 'i'][usize::from(scalar.is_signed())] };
    DType::parse(&format!("'<{kind}{}'", scalar.size()))
}

/// A field for each lane. NumPy takes bytes that have no name for padding.
fn record_type(element: &Element) -> std::io::Result<DType> {
    let (mut fields, mut end, mut names) = (Vec::new(), 0, Names::default());
    let padding = |bytes: u32| {
        let dtype = (bytes > 0).then(|| DType::parse(&format!("'|V{bytes}'")));
        dtype.map(|dtype| dtype.map(|dtype| Field { name: String::new(), dtype })).transpose()
    };
    for Lane { path, offset, scalar } in &element.lanes {
        fields.extend(padding(offset - end)?);
        let name = names.claim(&path.trim_start_matches('.').replace(']', ""));
        fields.push(Field { name, dtype: number_type(*scalar)? });
        end = offset + scalar.size();
    }
    fields.extend(padding(element.size - end)?);
    Ok(DType::Record(fields))
}
