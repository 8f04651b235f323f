"""Finding an installation's files, with no library loaded."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.standin import write

from aclnn_py.binding.errors import MissingLibraryError
from aclnn_py.binding.loading import host, layout
from aclnn_py.binding.loading.layout import Home

pytestmark = pytest.mark.skipif(os.name != "posix", reason="CANN's paths are POSIX paths")


def install(home, *libraries):
    for name in libraries or ["libascendcl.so"]:
        write(home / "lib64" / name, "")
    return home


def test_homes_are_tried_in_order(bare_machine, monkeypatch):
    root = bare_machine
    assert not layout.sign_of_cann()
    # Each step adds a source that outranks all before it.
    for folder, variable, suffix in [
        ("Ascend/nnrt/latest", None, ""),
        ("Ascend/ascend-toolkit/latest", None, ""),
        ("Ascend/cann", None, ""),
        ("on-path", "LD_LIBRARY_PATH", "/lib64"),
        ("toolkit", "ASCEND_TOOLKIT_HOME", "/"),
        ("home", "ASCEND_HOME_PATH", ""),
    ]:
        home = install(root / folder)
        if variable:
            monkeypatch.setenv(variable, f"{home}{suffix}")
        assert layout.sign_of_cann()
        assert layout.find_home() == Home(str(home), variable or "a default location")


def test_a_named_home_is_used_or_fails(bare_machine, monkeypatch):
    install(bare_machine / "Ascend/ascend-toolkit/latest")
    for named, message in [
        ("nowhere", "ASCEND_HOME_PATH names .*nowhere, which is not a folder"),
        ("Ascend/ascend-toolkit", "has no lib64/libascendcl.so. Set it to .*ascend-toolkit/latest"),
    ]:
        monkeypatch.setenv("ASCEND_HOME_PATH", str(bare_machine / named))
        with pytest.raises(MissingLibraryError, match=message):
            layout.find_home()


def test_no_installation_lists_what_was_searched(bare_machine, monkeypatch):
    monkeypatch.setenv("ASCEND_HOME_PATH", "")
    with pytest.raises(MissingLibraryError, match=r"not found.*Ascend/cann, .*toolkit/latest"):
        layout.find_home()


@pytest.mark.parametrize("folder", ["devlib", "devlib/linux/aarch64", "runtime/lib64/stub"])
def test_dummies_are_never_chosen(bare_machine, monkeypatch, folder):
    dummy = bare_machine / "other" / folder / "libascendcl.so"
    write(dummy, "")
    real = install(bare_machine / "real")
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{dummy.parent}::{real}/lib64")
    assert layout.find_home().path == str(real)

    (real / "lib64/libascendcl.so").unlink()
    (real / "lib64/libascendcl.so").symlink_to(dummy)
    for home in (real, dummy.parent):
        monkeypatch.setenv("ASCEND_HOME_PATH", str(home))
        with pytest.raises(MissingLibraryError, match="link-time dummy"):
            layout.find_home()


@pytest.mark.parametrize("component", ["aarch64-linux", "runtime"])
def test_a_components_folder_leads_to_the_home(bare_machine, component):
    home = install(bare_machine / "8.1.RC1")
    loaded = install(home / component) / "lib64/libascendcl.so"
    assert layout.find_home(str(loaded)).path == str(home)


def test_libraries_on_the_path_may_be_in_a_folder_of_any_name(bare_machine, monkeypatch):
    for name in ("libascendcl.so", "libopapi.so"):
        write(bare_machine / "lib" / name, "")
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{bare_machine}/lib/")
    assert layout.find_home().operator_libraries() == [f"{bare_machine}/lib/libopapi.so"]


def test_headers_are_found_with_or_without_the_links_to_them(bare_machine):
    files = bare_machine / "opp/built-in/op_impl/ai_core/tbe/op_api/include/aclnnop"
    files.mkdir(parents=True)
    home = Home(str(bare_machine), "")
    assert home.header_folders() == [str(files)]
    (bare_machine / "include").symlink_to(files.parent)
    assert home.header_folders() == [f"{bare_machine}/include/aclnnop"]


def test_operator_libraries_come_in_canns_order(tmp_path):
    order = ["libopapi_cv.so", "libopapi_nn.so", "libopapi_legacy.so", "libopapi.so"]
    order += ["libaclnn_ops_infer.so", "libaclnn_ops_train.so", "libaclnn_math.so"]
    install(tmp_path, *order, "libopapi_nn.so.bak", "libcust_opapi.so", "libruntime.so")
    assert list(map(os.path.basename, Home(str(tmp_path), "").operator_libraries())) == order


@pytest.mark.parametrize(
    ("file", "text", "version"),
    [
        (
            "aarch64-linux/ascend_toolkit_install.info",
            "innerversion=V1\nversion=8.1.RC1",
            "8.1.RC1",
        ),
        ("runtime/version.info", "Version=7.7.0.1.238\nversion_dir=8.1.RC1\n", "8.1.RC1"),
        ("share/info/runtime/version.info", "Version=9.1.0\n", "9.1.0"),
        ("runtime/version.info", "\0\0\0binary", None),
    ],
)
def test_version(tmp_path, file, text, version):
    write(tmp_path / file, text)
    assert Home(str(tmp_path), "").version() == version


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_vendor_list_as_people_save_it(bare_machine, encoding):
    config = bare_machine / "opp/vendors/config.ini"
    config.parent.mkdir(parents=True)
    config.write_bytes("load_priority= b, a,\r\n\r\n# 注释\r\nload_priority=c".encode(encoding))
    packages = layout.vendor_packages(Home(str(bare_machine), ""))
    assert list(map(os.path.basename, packages)) == ["b", "a"]


def test_the_driver_may_have_another_prefix(bare_machine):
    assert host.driver_library() is None
    library = bare_machine / "opt/driver/lib64/driver/libascend_hal.so"
    write(library, "")
    write(bare_machine / "ascend_install.info", f"Driver_Install_Path_Param={bare_machine}/opt\n")
    assert host.driver_library() == str(library)


@pytest.mark.parametrize(
    ("value", "problem"),
    [
        ("", "hides every device"),
        ("1,0", "ascending"),
        ("1,1", "once"),
        ("0, 1", "not a plain number"),
        ("all", "not a plain number"),
        ("9" * 5000, "not a plain number"),
    ],
    ids=lambda value: value[:12],
)
def test_visible_devices_that_cann_misreads(monkeypatch, value, problem):
    monkeypatch.setenv(host.VISIBLE_DEVICES, value)
    assert problem in host.visible_devices_problem()


@given(st.sets(st.integers(0, 63), min_size=1))
def test_any_ascending_list_of_devices_is_fine(monkeypatch, devices):
    monkeypatch.setenv(host.VISIBLE_DEVICES, ",".join(map(str, sorted(devices))))
    assert host.visible_devices_problem() is None
