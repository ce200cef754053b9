use std::fs;
use std::io::Write;
use std::path::Path;

use sparselife::Pattern;
use sparselife::format::{AtomicFile, Format};

use crate::{GLIDER, full_square, read};

#[test]
fn the_extension_picks_the_format_and_the_compression() {
    let (folder, glider) = (tempfile::tempdir().unwrap(), Pattern::from_iter(GLIDER));
    for &format in Format::ALL {
        assert_eq!(format.name().parse::<Format>().unwrap(), format);
        for name in [format!("a.b.{}", format.extension()), format!("a.{}.gz", format.extension()).to_uppercase()] {
            let path = folder.path().join(&name);
            assert_eq!(Format::from_path(&path).unwrap(), format);
            glider.save(&path).unwrap();
            assert_eq!(fs::read(&path).unwrap().starts_with(b"\x1f\x8b"), name.ends_with("GZ"));
            assert_eq!(Pattern::open(&path).unwrap(), glider);
        }
    }
    for name in ["rle", "a.gz", "a.txt"] {
        assert!(Format::from_path(Path::new(name)).unwrap_err().to_string().starts_with(name));
    }
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.rle");
    fs::write(&path, "x = 1, y = 1\n?").unwrap();
    assert!(read(full_square(40)).save(&path).is_err());
    AtomicFile::create(&path).unwrap().write_all(&[b'o'; 100_000]).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert!(Pattern::open(&path).unwrap_err().to_string().starts_with(&format!("{}:2:1: ", path.display())));
    assert!(AtomicFile::create(&folder).is_err() && AtomicFile::create(folder.path().join("no/such.rle")).is_err());
}

#[cfg(unix)]
#[test]
fn saving_keeps_links_permissions_and_special_files() {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    let (folder, glider) = (tempfile::tempdir().unwrap(), Pattern::from_iter(GLIDER));
    let [link, target, plain] = ["link.rle", "target.rle", "plain"].map(|name| folder.path().join(name));
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    symlink("target.rle", &link).unwrap();
    Pattern::new().save(&link).unwrap();
    fs::write(&plain, "").unwrap();
    assert_eq!(mode(&target), mode(&plain));

    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    glider.save(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!((Pattern::open(&target).unwrap(), mode(&target)), (glider.clone(), 0o640));

    let socket = folder.path().join("socket.rle");
    let _listener = std::os::unix::net::UnixListener::bind(&socket).unwrap();
    assert!(glider.save(&socket).is_err());
    assert!(fs::metadata(&socket).unwrap().file_type().is_socket());
}

#[cfg(target_os = "linux")]
#[test]
fn an_open_descriptor_is_written_to_directly() {
    use std::os::fd::AsRawFd;

    let (from, to) = std::io::pipe().unwrap();
    let glider = Pattern::from_iter(GLIDER);
    sparselife::format::save_as(&glider, format!("/dev/fd/{}", to.as_raw_fd()), Format::Rle).unwrap();
    drop(to);
    assert_eq!(crate::reader().read(from).unwrap().pattern, glider);
}
