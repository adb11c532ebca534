//! Matrices spread over a subgroup.

use super::{DIALECT, source};
use crate::harness::{Gpu, Route, Test};

/// The bits of a small whole number as an `f16`.
fn half(value: usize) -> u16 {
    let bits = (value as f32).to_bits();
    if value == 0 { 0 } else { ((bits >> 13) - ((127 - 15) << 10)) as u16 }
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn both_spellings_multiply() {
    use wgpu::CooperativeScalarType::{F16, F32};
    let shapes = Gpu::get().adapter.cooperative_matrix_properties();
    let size = [8, 16].into_iter().find(|&size| {
        shapes.iter().any(|shape| {
            [shape.m_size, shape.n_size, shape.k_size] == [size as u32; 3]
                && (shape.ab_type, shape.cr_type) == (F16, F32)
        })
    });
    if !Gpu::get().can_run_if(size.is_some(), "square matrices of `f16`") {
        return;
    }
    let size = size.unwrap();
    let area = size * size;
    // The left one is stored by rows, and the right one by columns.
    let numbers: Vec<_> = (0..2 * area).map(|index| index * index % 11).collect();
    let (left, right) = numbers.split_at(area);
    let twice_the_product: Vec<_> = (left.chunks(size))
        .flat_map(|row| right.chunks(size).map(move |column| row.iter().zip(column)))
        .map(|pairs| 2.0 * pairs.map(|(a, b)| a * b).sum::<usize>() as f32)
        .collect();
    for name in ["coop_matrices", "subgroup_matrices"] {
        let source = (source(name).replace('8', &size.to_string()))
            .replace("[64]", &format!("[{area}]"))
            .replace(", 64,", &format!(", {area},"));
        Test::new(source)
            .options(DIALECT)
            .routes(&[Route::Spirv])
            .buffer(0, 0, &numbers.iter().copied().map(half).collect::<Vec<_>>())
            .buffer(0, 1, &vec![0f32; area])
            .dispatch([1, 1, 1], |outcome| {
                assert_eq!(outcome.buffer::<f32>(0, 1), twice_the_product)
            });
    }
}
