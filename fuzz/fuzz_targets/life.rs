#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| sparselife_fuzz::check_file(b"#Life 1.05\n", data));
