//! Accessors: typed lists in buffer views, checked once and then read without fail.

use super::schema::{self, Shape, SparsePart};
use super::{Reader, lookup};
use crate::error::Fault;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    pub fn from_code(code: usize) -> Option<Component> {
        Some(match code {
            5120 => Component::I8,
            5121 => Component::U8,
            5122 => Component::I16,
            5123 => Component::U16,
            5125 => Component::U32,
            5126 => Component::F32,
            _ => return None,
        })
    }

    fn size(self) -> usize {
        match self {
            Component::I8 | Component::U8 => 1,
            Component::I16 | Component::U16 => 2,
            Component::U32 | Component::F32 => 4,
        }
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Component::U8 | Component::U16 | Component::U32)
    }

    /// From a stored integer to -1..=1.
    pub fn normalize(self, stored: f32) -> f32 {
        let full = match self {
            Component::I8 => 127.0,
            Component::U8 => 255.0,
            Component::I16 => 32_767.0,
            Component::U16 => 65_535.0,
            Component::U32 => u32::MAX as f32,
            Component::F32 => return stored,
        };
        (stored / full).max(-1.0)
    }

    fn bits(self, bytes: &[u8]) -> u32 {
        match self.size() {
            1 => bytes[0].into(),
            2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    fn number(self, bytes: &[u8]) -> f32 {
        let bits = self.bits(bytes);
        match self {
            Component::F32 => f32::from_bits(bits),
            Component::I8 => f32::from(bits as i8),
            Component::I16 => f32::from(bits as i16),
            Component::U8 | Component::U16 | Component::U32 => bits as f32,
        }
    }
}

/// An accessor whose every element is known to lie within its buffer view.
///
/// Reading allocates `count` elements, which nothing here bounds: pay the budget first.
pub(super) struct Accessor<'a> {
    index: usize,
    pub count: usize,
    pub width: usize,
    component: Component,
    normalized: bool,
    /// `None` means zeros.
    dense: Option<Elements<'a>>,
    /// Which elements are replaced, and by what.
    sparse: Option<(Vec<u32>, Elements<'a>)>,
}

#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl<'a> Elements<'a> {
    fn at(self, element: usize) -> &'a [u8] {
        &self.bytes[element * self.stride..]
    }
}

fn fault(accessor: usize, cause: impl ToString) -> Fault {
    Fault::new(format!("accessors[{accessor}]"), cause)
}

impl Reader<'_> {
    /// The accessor that `place` points to, which must have one of `shapes`.
    pub fn accessor(&self, index: usize, shapes: &[Shape], place: &str) -> Result<Accessor<'_>, Fault> {
        let spec = lookup(&self.document.accessors, "accessors", index, place)?;
        if !shapes.contains(&spec.shape) {
            let cause = format!("its type is {}, but {place} needs {}", spec.shape.name(), shapes[0].name());
            return Err(fault(index, cause));
        }
        let code = spec.component_type.0;
        let component =
            Component::from_code(code).ok_or_else(|| fault(index, format!("componentType {code} is unknown")))?;
        let (count, width) = (spec.count.0, spec.shape.width());
        let size = width * component.size();
        let dense = spec.buffer_view.0.map(|view| self.elements(index, view, spec.byte_offset.0, count, size));
        let sparse = spec.sparse.as_ref().filter(|sparse| sparse.count.0 > 0);
        let (dense, sparse) =
            (dense.transpose()?, sparse.map(|sparse| self.sparse(index, sparse, count, size)).transpose()?);
        Ok(Accessor { index, count, width, component, normalized: spec.normalized, dense, sparse })
    }

    fn elements(
        &self,
        accessor: usize,
        view: usize,
        offset: usize,
        count: usize,
        size: usize,
    ) -> Result<Elements<'_>, Fault> {
        let found = lookup(&self.views, "bufferViews", view, format_args!("accessors[{accessor}]"))?;
        let (bytes, stride) = (found.bytes()?, if found.stride == 0 { size } else { found.stride });
        if stride < size {
            let cause = format!("its elements of {size} bytes overlap at the byteStride of bufferViews[{view}]");
            return Err(fault(accessor, cause));
        }
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let overrun = || format!("its {count} elements run past the {} bytes of bufferViews[{view}]", bytes.len());
        let bytes = bytes.get(offset..offset.saturating_add(length)).ok_or_else(|| fault(accessor, overrun()))?;
        Ok(Elements { bytes, stride })
    }

    fn sparse(
        &self,
        index: usize,
        sparse: &schema::Sparse,
        count: usize,
        size: usize,
    ) -> Result<(Vec<u32>, Elements<'_>), Fault> {
        let part = |part: &SparsePart, size| {
            let view = part.buffer_view.0.ok_or_else(|| fault(index, "its sparse data has no bufferView"))?;
            self.elements(index, view, part.byte_offset.0, sparse.count.0, size)
        };
        let component = Component::from_code(sparse.indices.component_type.0).filter(|kind| kind.is_unsigned());
        let component = component.ok_or_else(|| fault(index, "its sparse indices are not unsigned integers"))?;
        let (indices, values) = (part(&sparse.indices, component.size())?, part(&sparse.values, size)?);
        self.budget.spend(sparse.count.0, size_of::<u32>() + size, format_args!("accessors[{index}]"))?;
        let indices: Vec<u32> = (0..sparse.count.0).map(|entry| component.bits(indices.at(entry))).collect();
        match indices.iter().find(|&&element| element as usize >= count) {
            Some(element) => Err(fault(index, format!("sparse index {element} is beyond its {count} elements"))),
            None => Ok((indices, values)),
        }
    }
}

impl Accessor<'_> {
    /// The elements that `picks` lists in rising order, or all. Components that the accessor lacks are 0.
    pub fn rows<const N: usize>(&self, picks: Option<&[u32]>) -> Vec<[f32; N]> {
        let (component, size) = (self.component, self.component.size());
        if component == Component::F32 && self.width == N {
            // The same as below, for the type that most data has.
            let read = |bytes: &[u8]| std::array::from_fn(|i| Component::F32.number(&bytes[4 * i..4 * i + 4]));
            return self.gather(picks, [0.0; N], read);
        }
        self.gather(picks, [0.0; N], |bytes| {
            std::array::from_fn(|i| {
                let stored = if i < self.width { component.number(&bytes[i * size..]) } else { 0.0 };
                if self.normalized { component.normalize(stored) } else { stored }
            })
        })
    }

    /// As [`Accessor::rows`], for data that is no use with a NaN in it.
    pub fn finite_rows<const N: usize>(&self, picks: Option<&[u32]>) -> Result<Vec<[f32; N]>, Fault> {
        let rows = self.rows::<N>(picks);
        let Some(number) = rows.as_flattened().iter().position(|number| !number.is_finite()) else { return Ok(rows) };
        let element = picks.map_or(number / N, |picks| picks[number / N] as usize);
        Err(self.fault(format!("element {element} is not a finite number")))
    }

    pub fn indices(&self) -> Result<Vec<u32>, Fault> {
        if !self.component.is_unsigned() {
            return Err(self.fault("indices must be unsigned integers"));
        }
        Ok(self.gather(None, 0, |bytes| self.component.bits(bytes)))
    }

    pub fn fault(&self, cause: impl ToString) -> Fault {
        fault(self.index, cause)
    }

    fn gather<T: Clone>(&self, picks: Option<&[u32]>, zero: T, read: impl Fn(&[u8]) -> T) -> Vec<T> {
        let mut gathered = match (self.dense, picks) {
            (Some(dense), Some(picks)) => picks.iter().map(|&element| read(dense.at(element as usize))).collect(),
            (Some(dense), None) => (0..self.count).map(|element| read(dense.at(element))).collect(),
            (None, _) => vec![zero; picks.map_or(self.count, <[u32]>::len)],
        };
        let Some((indices, values)) = &self.sparse else { return gathered };
        for (entry, element) in indices.iter().enumerate() {
            if let Ok(slot) = picks.map_or(Ok(*element as usize), |picks| picks.binary_search(element)) {
                gathered[slot] = read(values.at(entry));
            }
        }
        gathered
    }
}
