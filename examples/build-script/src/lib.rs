use vulcl_runtime::{Device, Result, args};

const MODULE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/power.spv"));

/// Squares each value on the default device.
pub fn square(values: &[i32]) -> Result<Vec<i32>> {
    let device = Device::new()?;
    let buffer = device.buffer(values)?;
    device.load(MODULE)?.launch("power", values.len() as u32, args![&buffer])?;
    buffer.read()
}

#[test]
fn squares() {
    assert_eq!(square(&[1, 2, -3]).unwrap(), [1, 4, 9]);
}
