//! Runs that are stopped, killed or starved, and then resumed.

use std::process::{Child, Command, Output};
use std::time::Duration;

use sparselife::{BigUint, Pattern};

use crate::Folder;

/// An explosion of chaos, which no engine can finish.
const ENDLESS: &str = "run acorn --rule B2/S -g 1e30";

/// A process that does not outlive a failed test.
struct Running(Option<Child>);

impl Running {
    fn start(folder: &Folder, line: &str) -> Running {
        Running(Some(folder.command(line).spawn().unwrap()))
    }

    fn signal(mut self, name: &str) -> Output {
        let child = self.0.take().unwrap();
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
        child.wait_with_output().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

fn saved_generation(folder: &Folder) -> BigUint {
    Pattern::open(folder.path("saved.mc")).unwrap().generation().clone()
}

fn wait_until(condition: impl Fn() -> bool) {
    for _ in 0..6000 {
        if condition() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("waited for a minute");
}

fn assert_resumes_like_an_unbroken_run(folder: &Folder) {
    let goal = saved_generation(folder) + 10u8;
    folder.ok(&format!("run saved.mc --to {goal} --checkpoint saved.mc"));
    folder.ok(&format!("run acorn --rule B2/S --to {goal} -o unbroken.mc"));
    assert_eq!(Pattern::open(folder.path("saved.mc")).unwrap(), Pattern::open(folder.path("unbroken.mc")).unwrap());
}

#[test]
fn a_signal_saves_the_run_and_says_how_to_resume() {
    for (signal, status, engine) in [("INT", 130, "auto"), ("TERM", 143, "hashlife")] {
        let folder = Folder::new();
        let run = Running::start(
            &folder,
            &format!("{ENDLESS} --engine {engine} --checkpoint saved.mc --checkpoint-every 0.02"),
        );
        wait_until(|| folder.path("saved.mc").exists());
        let output = run.signal(signal);
        let (message, generation) = (String::from_utf8(output.stderr).unwrap(), saved_generation(&folder));
        assert_eq!(output.status.code(), Some(status));
        assert!(message.starts_with(&format!("Interrupted at generation {generation}.")), "{message}");
        assert!(message.contains(&format!("sparselife run saved.mc --to 1{}", "0".repeat(30))), "{message}");
        assert!(message.contains("--checkpoint-every 0.02s"), "{message}");
        assert_eq!(folder.file_count(), 1);
        assert_resumes_like_an_unbroken_run(&folder);
    }
}

#[test]
fn checkpoints_advance_and_survive_a_kill() {
    let folder = Folder::new();
    let run = Running::start(&folder, &format!("{ENDLESS} --checkpoint saved.mc --checkpoint-every 1ms"));
    wait_until(|| folder.path("saved.mc").exists());
    let first = saved_generation(&folder);
    wait_until(|| saved_generation(&folder) > first);
    assert_eq!(run.signal("KILL").status.code(), None);
    assert_resumes_like_an_unbroken_run(&folder);
}

#[test]
fn a_run_that_outgrows_its_memory_saves_the_generation_that_it_names() {
    let folder = Folder::new();
    let message = folder.fails(&format!("{ENDLESS} --memory 1MiB --checkpoint saved.mc"), 1, "memory budget");
    assert!(message.contains(&format!("stopped at generation {}:", saved_generation(&folder))), "{message}");
    assert_resumes_like_an_unbroken_run(&folder);
}

#[test]
fn a_full_disk_leaves_the_previous_checkpoint_whole() {
    let folder = Folder::new();
    folder.ok("run acorn --rule B2/S -g 1 --checkpoint saved.mc");
    let before = folder.read("saved.mc");
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" run saved.mc --to 200 --checkpoint saved.mc";
    let mut shell = Command::new("sh");
    let output = shell.args(["-c", script, env!("CARGO_BIN_EXE_sparselife")]).current_dir(&folder.0).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("saved.mc"));
    assert_eq!((folder.read("saved.mc"), folder.file_count()), (before, 1));
}

#[test]
fn an_interrupted_save_leaves_nothing_behind() {
    let folder = Folder::new().with("old.csv.gz", "old");
    let save = Running::start(&folder, "heights glider --region=0,0,5000,5000 -o old.csv.gz");
    let has_begun = |file: std::fs::DirEntry| file.metadata().is_ok_and(|file| file.len() > 3);
    wait_until(|| std::fs::read_dir(&folder.0).unwrap().flatten().any(has_begun));
    assert_eq!(save.signal("INT").status.code(), Some(130));
    assert_eq!((folder.read("old.csv.gz").as_str(), folder.file_count()), ("old", 1));
}
