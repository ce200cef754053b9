#![no_main]

use sparselife::Rule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<Rule>() {
        Ok(rule) => assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule),
        Err(error) => sparselife_fuzz::check_message(&error),
    }
});
