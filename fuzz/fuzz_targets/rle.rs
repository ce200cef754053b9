#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| sparselife_fuzz::check_file(b"x = 3, y = 3", data));
