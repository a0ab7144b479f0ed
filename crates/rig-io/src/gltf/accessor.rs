//! Accessors: typed lists in buffer views, checked once and then read without fail.

use gltf::json::accessor::ComponentType::{self, F32, I8, I16, U8, U16, U32};
use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{GenericComponentType, IndexComponentType, Type};
use gltf::json::validation::Checked::Valid;
use marionette_plain_words::Mistake;

use super::{GltfReader, lookup};
use crate::error::quoted;

/// From a stored integer to -1..=1.
pub(super) fn normalize(component: ComponentType, stored: f32) -> f32 {
    let full = match component {
        I8 => 127.0,
        U8 => 255.0,
        I16 => 32_767.0,
        U16 => 65_535.0,
        U32 => u32::MAX as f32,
        F32 => return stored,
    };
    (stored / full).max(-1.0)
}

fn bits(component: ComponentType, bytes: &[u8]) -> u32 {
    match component {
        I8 | U8 => bytes[0].into(),
        I16 | U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        U32 | F32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
    }
}

fn number(component: ComponentType, bytes: &[u8]) -> f32 {
    let bits = bits(component, bytes);
    match component {
        F32 => f32::from_bits(bits),
        I8 => f32::from(bits as i8),
        I16 => f32::from(bits as i16),
        U8 | U16 | U32 => bits as f32,
    }
}

/// The type of a vector, or of a single number.
pub(super) fn of_width(width: usize) -> Type {
    [Type::Vec2, Type::Vec3, Type::Vec4].into_iter().find(|it| it.multiplicity() == width).unwrap_or(Type::Scalar)
}

/// An accessor whose every element is known to lie within its buffer view.
///
/// Reading allocates `count` elements, which nothing here bounds: pay the budget first.
pub(crate) struct Accessor<'a> {
    index: usize,
    pub count: usize,
    pub width: usize,
    component: ComponentType,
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

fn fault(accessor: usize, cause: impl ToString) -> Mistake {
    Mistake::at(format!("accessors[{accessor}]"), cause)
}

impl GltfReader<'_> {
    /// The count and the width that the document gives an accessor, unchecked.
    pub fn stated_size(&self, index: usize) -> Option<(usize, usize)> {
        let spec = self.document.accessors.get(index)?;
        Some((spec.count.0 as usize, if let Valid(kind) = spec.type_ { kind.multiplicity() } else { 0 }))
    }

    /// The accessor that `place` points to, which must have one of `types`.
    pub fn accessor(&self, index: usize, types: &[Type], place: &str) -> Result<Accessor<'_>, Mistake> {
        let spec = lookup(&self.document.accessors, "accessors", index, place)?;
        let stated = &self.json["accessors"][index];
        let Some(kind) = types.iter().find(|&&kind| spec.type_ == Valid(kind)) else {
            let (found, needed) = (quoted(stated["type"].as_str().unwrap_or_default()), serde_json::json!(types[0]));
            return Err(fault(index, format!("its type is {found}, but {place} needs {needed}")));
        };
        let Valid(GenericComponentType(component)) = spec.component_type else {
            return Err(fault(index, format!("componentType {} is unknown", stated["componentType"])));
        };
        let (count, width) = (spec.count.0 as usize, kind.multiplicity());
        let (size, offset) = (width * component.size(), spec.byte_offset.unwrap_or_default().0 as usize);
        let dense = spec.buffer_view.map(|view| self.elements(index, view.value(), offset, count, size)).transpose()?;
        let sparse = spec.sparse.as_ref().filter(|sparse| sparse.count.0 > 0);
        let sparse = sparse.map(|sparse| self.sparse(index, sparse, count, size)).transpose()?;
        Ok(Accessor { index, count, width, component, normalized: spec.normalized, dense, sparse })
    }

    fn elements(
        &self,
        accessor: usize,
        view: usize,
        offset: usize,
        count: usize,
        size: usize,
    ) -> Result<Elements<'_>, Mistake> {
        if view == super::schema::NOTHING {
            return Err(fault(accessor, "its sparse data has no bufferView"));
        }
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
        spec: &Sparse,
        count: usize,
        size: usize,
    ) -> Result<(Vec<u32>, Elements<'_>), Mistake> {
        let (Sparse { indices, values, .. }, entries) = (spec, spec.count.0 as usize);
        let Valid(IndexComponentType(component)) = indices.component_type else {
            return Err(fault(index, "its sparse indices are not unsigned integers"));
        };
        let part = |view: usize, offset: u64, size: usize| self.elements(index, view, offset as usize, entries, size);
        let indices = part(indices.buffer_view.value(), indices.byte_offset.0, component.size())?;
        let values = part(values.buffer_view.value(), values.byte_offset.0, size)?;
        self.budget.spend(entries, size_of::<u32>() + size, format_args!("accessors[{index}]"))?;
        let indices: Vec<u32> = (0..entries).map(|entry| bits(component, indices.at(entry))).collect();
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
        if component == F32 && self.width == N {
            // The same as below, for the type that most data has.
            let read = |bytes: &[u8]| std::array::from_fn(|i| number(F32, &bytes[4 * i..4 * i + 4]));
            return self.gather(picks, [0.0; N], read);
        }
        self.gather(picks, [0.0; N], |bytes| {
            std::array::from_fn(|i| {
                let stored = if i < self.width { number(component, &bytes[i * size..]) } else { 0.0 };
                if self.normalized { normalize(component, stored) } else { stored }
            })
        })
    }

    /// As [`Accessor::rows`], for data that is no use with a NaN in it.
    pub fn finite_rows<const N: usize>(&self, picks: Option<&[u32]>) -> Result<Vec<[f32; N]>, Mistake> {
        let rows = self.rows::<N>(picks);
        let Some(number) = rows.as_flattened().iter().position(|number| !number.is_finite()) else { return Ok(rows) };
        let element = picks.map_or(number / N, |picks| picks[number / N] as usize);
        Err(self.fault(format!("element {element} is not a finite number")))
    }

    pub fn indices(&self) -> Result<Vec<u32>, Mistake> {
        if !matches!(self.component, U8 | U16 | U32) {
            return Err(self.fault("indices must be unsigned integers"));
        }
        Ok(self.gather(None, 0, |bytes| bits(self.component, bytes)))
    }

    pub fn fault(&self, cause: impl ToString) -> Mistake {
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
