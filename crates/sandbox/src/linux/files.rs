//! Says which files a jailed command may touch, as a Landlock ruleset.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, path_beneath_rules,
};

use crate::{Jail, Role, huge_pages};

/// An older kernel enforces the part that it knows, and the system-call filter covers the rest.
const VERSION: ABI = ABI::V5;

/// Programs and libraries. Not all of /usr: a course may be kept in /usr/src or /usr/local/share.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/local/bin",
    "/usr/local/lib",
    "/nix/store",
    "/etc/ld.so.cache",
    "/dev/urandom",
];

/// Where graphics drivers are listed, and what they read.
const DRIVERS: &[&str] = &[
    "/etc/glvnd",
    "/etc/vulkan",
    "/proc/cpuinfo",
    "/proc/driver",
    "/proc/meminfo",
    "/sys",
    "/usr/share/drirc.d",
    "/usr/share/glvnd",
    "/usr/share/libdrm",
    "/usr/share/vulkan",
];

pub fn available() -> Result<(), String> {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    match ruleset.handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create) {
        Ok(_) => Ok(()),
        Err(_) => Err("this kernel has no Landlock, or has it turned off".into()),
    }
}

/// Gives `None` on a kernel without Landlock. Paths that do not exist are left out.
pub fn ruleset(jail: &Jail) -> Result<Option<OwnedFd>, RulesetError> {
    let mut readable: Vec<&Path> =
        SYSTEM.iter().chain(&huge_pages::SETTINGS).map(Path::new).collect();
    readable.extend(jail.readable.iter().map(PathBuf::as_path));
    let mut devices = vec![PathBuf::from("/dev/null")];
    if jail.role == Role::GpuProgram {
        readable.extend(DRIVERS.iter().map(Path::new));
        devices.extend(gpu_devices());
    }
    let use_device = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::IoctlDev;
    // No links and no pipes: whoever reads the folder afterwards would follow one or wait on it.
    let plain_files = AccessFs::from_read(VERSION)
        | AccessFs::WriteFile
        | AccessFs::Truncate
        | AccessFs::MakeReg
        | AccessFs::MakeDir
        | AccessFs::RemoveFile
        | AccessFs::RemoveDir
        | AccessFs::Refer;

    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(VERSION))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(VERSION)))?
        .add_rules(path_beneath_rules(&jail.listable, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(devices, use_device | AccessFs::ReadDir))?
        .add_rules(path_beneath_rules([&jail.scratch], plain_files))?;
    Ok(ruleset.into())
}

fn gpu_devices() -> impl Iterator<Item = PathBuf> {
    let entries = std::fs::read_dir("/dev").into_iter().flatten().flatten();
    entries
        .filter(|entry| {
            let name = entry.file_name();
            name == "dri" || name == "dxg" || name.to_string_lossy().starts_with("nvidia")
        })
        .map(|entry| entry.path())
}
