//! Gives room to the members of structs whose offsets are still C's, though their types have grown.
//! A struct that a host sees has not changed.

use clport_ir::*;

pub fn lay_out(types: &mut Types) {
    let mut is_done = vec![false; types.records.len()];
    for id in types.records.ids() {
        lay_out_record(types, id, &mut is_done);
    }
}

fn lay_out_record(types: &mut Types, id: RecordId, is_done: &mut [bool]) {
    if std::mem::replace(&mut is_done[id.index()], true) {
        return;
    }
    let (mut record, mut end) = (types.records[id].clone(), 0u32);
    for field in &mut record.fields {
        if let Type::Record(inner) = types[crate::ir_ext::innermost(types, field.ty)] {
            lay_out_record(types, inner, is_done);
        }
        let align = types.align(field.ty);
        field.offset = field.offset.max(end).next_multiple_of(align);
        (end, record.align) = (field.offset + types.size(field.ty), record.align.max(align));
    }
    record.size = record.size.max(end).next_multiple_of(record.align.max(1));
    types.records[id] = record;
}
