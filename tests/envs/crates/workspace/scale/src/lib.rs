include!(concat!(env!("OUT_DIR"), "/full.rs"));

pub const WAS_CONFINED: bool = cfg!(confined);
