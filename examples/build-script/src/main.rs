use vulcl_runtime::{Device, Result, args};

fn main() -> Result<()> {
    let device = Device::new()?;
    let module = device.load(include_bytes!(concat!(env!("OUT_DIR"), "/power.spv")))?;
    let values = device.buffer(&[1, 2, 3, 4])?;
    module.launch("power", 4, args![&values])?;
    println!("{:?}", values.read::<i32>()?);
    Ok(())
}
