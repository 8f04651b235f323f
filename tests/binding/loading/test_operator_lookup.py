"""Which library and header an operator comes from, and what is said when there is none."""

import os
import shutil

import pytest
from support.standin import write
from support.standin.operators import header_text, source_text

PRELUDE = """
import os
from support.standin.inside import *
from aclnn_py.binding.errors import *
from aclnn_py.binding.loading.backend import choose_backend

device = npu()
installation = choose_backend("npu").installation

def provider(name, *arguments):
    device.call(name, *arguments or [1])
    return last_launch()[0].partition(":")[0]
"""
COUNT = {"aclnnCount": "int64_t n"}


def test_split_libraries_come_first_and_the_old_ones_stay_closed(spare):
    spare.add_operators("libopapi.so", COUNT | {"aclnnRetired": "int64_t n"})
    spare.run(
        PRELUDE,
        """
        assert provider("aclnnCount") == "libopapi_math.so"
        assert provider("aclnnOld") == "libopapi_legacy.so"
        assert installation.operator("aclnnOld").library.endswith("libopapi_legacy.so")
        assert "/libopapi.so" not in open("/proc/self/maps").read()
        assert provider("aclnnRetired") == "libopapi.so"
        files = [os.path.basename(each.file) for each in installation.exports("aclnnCount")]
        assert files == ["libopapi_math.so", "libopapi_legacy.so", "libopapi.so"]
        """,
    )


def test_feature_libraries_and_functions_that_an_old_release_lacks(cann8):
    cann8.run(
        PRELUDE,
        """
        assert provider("aclnnCount") == "libaclnn_math.so"
        assert installation.operator_names() == [
            "aclnnAdd", "aclnnCount", "aclnnHardtanhBackward", "aclnnNonzero", "aclnnOld"
        ]
        assert not installation.has_function("aclFinalizeReference")
        with raises(MissingSymbolError, "aclFinalizeReference", "libascendcl.so", "CANN 8.1.RC1"):
            installation.function("aclFinalizeReference")
        """,
    )


def test_packages_rank_as_in_cann_and_may_be_named_after_import(spare, tmp_path):
    vendors = spare.home / "opp/vendors"
    # Each package has one operator more than the one that outranks it.
    folders = [tmp_path / "first", tmp_path / "second", vendors / "z", vendors / "a"]
    for rank, folder in enumerate([*folders, vendors / "unlisted"]):
        operators = {f"aclnnRank{i}": "int64_t n" for i in range(rank + 1)}
        spare.add_package(folder, operators | COUNT)
    write(vendors / "config.ini", "load_priority=z,gone,a\n")
    spare.run(
        PRELUDE,
        f"""
        os.environ["ASCEND_CUSTOM_OPP_PATH"] = "{folders[0]}:/nowhere::{folders[1]}:"
        assert [provider(f"aclnnRank{{i}}") for i in range(4)] == ["first", "second", "z", "a"]
        assert provider("aclnnCount") == "first"
        with raises(MissingSymbolError, "aclnnRank4", "{folders[1]}"):
            device.call("aclnnRank4", 1)
        """,
    )


def test_a_package_that_reuses_an_official_name_brings_its_own_parameters(spare, tmp_path):
    package = tmp_path / "custom"
    spare.add_package(package, {"aclnnCount": "int64_t n, bool extra"}, needs=["opapi_legacy"])
    spare.run(
        PRELUDE,
        """
        device.call("aclnnCount", n=7, extra=True)
        assert last_launch() == ["custom:aclnnCount", 7, 1]
        # dlsym finds this one through the package too, which only links against it.
        assert provider("aclnnOld") == "libopapi_legacy.so"
        """,
        ASCEND_CUSTOM_OPP_PATH=package,
    )
    shutil.rmtree(package / "op_api/include")
    spare.run(
        PRELUDE,
        f"""
        with raises(MissingHeaderError, "libcust_opapi.so exports aclnnCount", "{package}/op_api"):
            device.call("aclnnCount", 7)
        assert "aclnnCount" not in installation.operator_names()
        """,
        ASCEND_CUSTOM_OPP_PATH=package,
    )


def test_phases_are_never_taken_from_two_libraries(spare, tmp_path):
    package = tmp_path / "custom"
    library = spare.add_package(package, COUNT)
    halves = "int aclnnCountGetWorkspaceSize() { return 1; } int aclnnHalf() { return 1; }"
    spare.compile(library, text=halves, needs=["opapi_math"])
    spare.run(
        PRELUDE,
        """
        assert provider("aclnnCount") == "libopapi_math.so"
        with raises(MissingSymbolError, "Both phases", "libcust_opapi.so has aclnnHalf"):
            device.call("aclnnHalf")
        """,
        ASCEND_CUSTOM_OPP_PATH=package,
    )


@pytest.mark.parametrize("fault", ["damaged", "foreign"])
def test_cann_does_not_stand_in_for_a_package_that_is_unusable(spare, tmp_path, fault):
    library = spare.add_package(tmp_path / "custom", COUNT)
    if fault == "damaged":
        library.write_text("not a library")
    elif os.getuid() == 0:
        os.chown(library, 4321, 4321)
    else:
        pytest.skip("only root can give a file away")
    cause = {"damaged": "did not load", "foreign": "another user (uid 4321)"}[fault]
    spare.run(
        PRELUDE,
        f"""
        with raises(MissingLibraryError, "{library}", "{cause}"):
            device.call("aclnnCount", 1)
        assert provider("aclnnOld") == "libopapi_legacy.so"
        """,
        ASCEND_CUSTOM_OPP_PATH=tmp_path / "custom",
    )


def test_installed_headers_win_and_ours_fill_the_gaps(spare):
    header = spare.headers / "computing.h"
    header.write_text(header.read_text().replace("gradOutput", "gradOuput"))
    write(spare.headers / "level2/stale.h", header_text({"aclnnCount": "bool stale"}))
    names = 'installation.operator("aclnnHardtanhBackward").signature.parameters[0].name'
    spare.run(PRELUDE, f'assert {names} == "gradOuput"; assert provider("aclnnCount")')
    shutil.rmtree(spare.headers)
    spare.run(PRELUDE, f'assert {names} == "gradOutput"')


def test_a_missing_library_symbol_and_header_are_told_apart(spare):
    write(spare.headers / "newer.h", header_text({"aclnnNewer": "int64_t n"}))
    spare.add_operators("libopapi_oam.so", {"aclnnBare": "int64_t n", "aclnnOdd": "int64_t n"})
    write(spare.headers / "libopapi_oam.h", header_text({"aclnnOdd": "struct Odd odd"}))
    spare.run(
        PRELUDE,
        f"""
        with raises(MissingSymbolError, "9.1.0", "aclnnNewer", "libopapi_nn.so", "lacks it"):
            device.call("aclnnNewer", 1)
        for typo in ["aclnnCuont", "count", "aclnnCountGetWorkspaceSize", "aclnnCount\\\\0"]:
            with raises(MissingSymbolError, "Did you mean aclnnCount"):
                installation.operator(typo)
        with raises(MissingHeaderError, "libopapi_oam.so exports aclnnBare", "{spare.headers}"):
            device.call("aclnnBare", 1)
        with raises(MissingHeaderError, "exports aclnnOdd", "cannot be read", "libopapi_oam.h"):
            device.call("aclnnOdd", 1)
        """,
    )
    (spare.lib64 / "libopapi_legacy.so").unlink()
    spare.run(
        PRELUDE,
        """
        with raises(MissingLibraryError, "libopapi_cv.so did not load", "libopapi_legacy.so"):
            device.call("aclnnResize", 1)
        assert provider("aclnnCount") == "libopapi_math.so"
        """,
    )
    for library in spare.lib64.glob("libopapi*"):
        library.unlink()
    spare.run(
        PRELUDE,
        """
        with raises(MissingLibraryError, "has no operator library", "operator package"):
            device.call("aclnnCount", 1)
        """,
    )


def test_a_users_own_header_and_library_win(cann9, tmp_path):
    operators = {"aclnnCount": "int64_t n, double scale"}
    write(tmp_path / "mine.h", header_text(operators))
    write(tmp_path / "empty.h", "")
    cann9.compile(tmp_path / "mine.so", text=source_text(operators, "mine"))
    cann9.compile(tmp_path / "empty.so")
    cann9.run(
        PRELUDE,
        f"""
        os.chdir("{tmp_path}")
        assert provider("aclnnCount") == "libopapi_math.so"
        with raises(MissingHeaderError, "absent.h does not exist"):
            device.add_operators("absent.h", "mine.so")
        with raises(MissingHeaderError, "empty.h declares no operator"):
            device.add_operators("empty.h", "mine.so")
        with raises(MissingLibraryError, "absent.so did not load"):
            device.add_operators("mine.h", "absent.so")
        with raises(MissingSymbolError, "empty.so exports no operator", 'extern "C"'):
            device.add_operators("mine.h", "empty.so")
        assert provider("aclnnCount") == "libopapi_math.so"
        device.add_operators("mine.h", "mine.so")
        assert provider("aclnnCount", 1, 0.5) == "mine"
        """,
    )


def test_an_operator_that_only_level2_declares(spare):
    spare.add_operators("libopapi_old.so", {"aclnnHidden": "int64_t n"})
    os.renames(spare.headers / "libopapi_old.h", spare.headers / "level2/hidden.h")
    spare.run(PRELUDE, 'assert provider("aclnnHidden") == "libopapi_old.so"')


def test_keywords_of_either_release_suit_both(spare):
    close = (
        "const aclTensor* self, const aclTensor* other, double rtol, double atol, bool equal_nan, "
        "aclTensor* out"
    )
    spare.add_operators("libopapi_old.so", {"aclnnIsClose": close})
    code = """
        for device in (npu(), aclnn.Device(backend="emulator")):
            x, out = device.empty(2, "float32"), device.empty(2, "bool")
            for key in ("equalNan", "equal_nan"):
                device.call("aclnnIsClose", x, x, 0, 0, out=out, **{key: True})
                device.plan("aclnnIsClose", x, x, 0, 0, out=out, **{key: True}).close()
            with raises(TypeError, "two values"):
                device.call("aclnnIsClose", x, x, 0, 0, out=out, equalNan=True, equal_nan=True)
        """
    spare.run(PRELUDE, code)
