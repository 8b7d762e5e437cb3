import os
import shutil
import tempfile
from types import SimpleNamespace

import pytest

from truegym.envs.rust.build import toolchain


@pytest.fixture
def fresh(env, tmp_path, monkeypatch):
    """Return the built harness, and make the next search for it start in empty folders."""
    built = toolchain.ensure_harness()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(toolchain, "_choose_harness_folder", toolchain._choose_harness_folder.__wrapped__)
    return built


@pytest.fixture
def read_only(monkeypatch):
    """Root can write anywhere, so file modes are not enough."""
    real = os.access
    monkeypatch.setattr(os, "access", lambda path, mode: not mode & os.W_OK and real(path, mode))


def test_a_read_only_cache_is_used_if_the_harness_is_in_it(fresh, read_only, tmp_path):
    assert "read-only" in toolchain.explain_unavailable()
    prebuilt = shutil.copytree(fresh, tmp_path / "cache" / "truegym" / fresh.name)
    assert toolchain.explain_unavailable() is None and toolchain._choose_harness_folder() == prebuilt


def test_a_cache_that_cannot_be_made_is_replaced_by_a_temporary_one(fresh, tmp_path):
    (tmp_path / "cache").touch()
    assert toolchain._choose_harness_folder().parent == tmp_path / f"truegym-cache-{os.geteuid()}"


def test_with_only_noexec_folders_the_environment_is_unavailable_and_says_what_to_do(fresh, monkeypatch):
    monkeypatch.setattr(os, "statvfs", lambda _: SimpleNamespace(f_flag=os.ST_NOEXEC))
    assert "noexec" in toolchain.explain_unavailable() and "XDG_CACHE_HOME" in toolchain.explain_unavailable()


def test_a_compiler_that_is_missing_is_named(monkeypatch):
    monkeypatch.setenv("TRUEGYM_RUSTC", "/nowhere/rustc")
    with pytest.raises(toolchain.Fault, match=r"/nowhere/rustc can't be run.*rustup"):
        toolchain.find.__wrapped__()


def test_code_that_needs_the_runtime_libraries_links_and_loads(submit):
    code = """
    thread_local!(static ZERO: std::cell::RefCell<Vec<i32>> = std::cell::RefCell::new(vec![0]));
    pub fn add(a: i32, b: i32) -> i32 {
        let wide = (i128::from(a) << 80) / std::hint::black_box(1i128 << 80);
        let real = (f64::from(b).cbrt().powi(3) + wide as f64 % 1e9).round() as i128;
        assert!(std::panic::catch_unwind(|| panic!()).is_err());
        real as i32 + std::thread::spawn(|| ZERO.with_borrow(|zero| zero[0])).join().unwrap()
    }
    """
    seen = submit(code)
    assert seen.success, seen.render()
