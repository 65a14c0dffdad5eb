//! The README stays true to the code that it quotes.

#[test]
fn the_quick_start_is_the_minimal_example() {
    let (_, example) = include_str!("../../examples/minimal.rs").split_once("use ").unwrap();
    assert!(include_str!("../../README.md").contains(example));
}
