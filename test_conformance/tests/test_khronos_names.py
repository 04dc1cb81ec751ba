"""The image test names and the test_half flags of the Khronos CTS at ee05e2b1."""

import json

from suites import HALF, IMAGES, list_case_names, list_planned_cases, run_suite


def test_image_tests_are_named_by_image_type_and_channel_type():
    names = run_suite(IMAGES, "--list").stdout.split()
    assert len(names) == 5 * 24
    assert {"1D_CL_UNORM_INT24", "2D_CL_UNORM_INT8", "2Darray_CL_FLOAT"} <= set(names)
    assert list_case_names(IMAGES, "3D_CL_SNORM_INT8 CL_RG") == [
        "3D.float.read_RG_SNORM_INT8", "3D.float.write_RG_SNORM_INT8"]


def test_an_image_type_selects_all_its_tests():
    expected = [name for name in list_case_names(IMAGES) if name.startswith("2D.")]
    assert expected and list_case_names(IMAGES, "2D") == list_case_names(IMAGES, "2D_*") == expected


def test_results_file_has_the_image_test_names(tmp_path):
    path = tmp_path / "results.json"
    run_suite(IMAGES, "-w --route plain read CL_RGBA CL_DEPTH 2D_CL_UNORM_INT8 2D_CL_UNORM_INT24",
              {"CL_CONFORMANCE_RESULTS_FILENAME": str(path)})
    assert json.loads(path.read_text())["results"] == {"2D_CL_UNORM_INT8": "pass",
                                                       "2D_CL_UNORM_INT24": "skip"}


def test_the_2_101010_format_is_tested_in_its_only_valid_order():
    assert list_case_names(IMAGES, "2D_CL_UNORM_INT_2_101010_EXT CL_ABGR read") == [
        "2D.float.read_ABGR_UNORM_INT_2_101010_EXT"]


def test_the_a_flag_of_test_half_runs_every_float_even_in_wimpy_mode():
    def count_tiles(flags):
        return list_planned_cases(HALF, f"--route plain vstore_half.float {flags}")[-1]["tiles"]

    assert count_tiles("-w") < count_tiles("-w -a") == count_tiles("--inputs 2^32")
