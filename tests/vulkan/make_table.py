#!/usr/bin/env python3
"""Prints driver/backend/vulkan/vulkan_table.c, from Khronos's registries of Vulkan and SPIR-V.

    tests/vulkan/make_table.py PREFIX | clang-format > driver/backend/vulkan/vulkan_table.c

PREFIX has share/vulkan/registry/vk.xml and include/spirv/unified1/spirv.core.grammar.json.
"""

import json
import re
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

# Extensions that a shader can ask for, and that need more than a compute pipeline, or that
# conflict with another.
UNUSED = re.compile(
    r"VK_(AMDX|NVX|HUAWEI|QCOM)_|ray_|acceleration|micromap|mesh|fragment|viewport|multiview"
    r"|shading_rate|rasterization|depth|stencil|tile_image|transform_feedback|geometry|sample_mask"
    r"|vertex|draw_parameters|data_graph|tensors|descriptor_heap|push_constant_bank|64bit_indexing"
    r"|EXT_buffer_device_address|NV_cooperative_matrix$|device_group"
)
# And those that no shader names.
FURTHER = [
    "VK_EXT_scalar_block_layout",
    "VK_EXT_subgroup_size_control",
    "VK_KHR_maintenance4",
    "VK_KHR_maintenance8",
    "VK_KHR_maintenance9",
    "VK_KHR_portability_subset",
    "VK_KHR_shader_atomic_int64",
    "VK_KHR_shader_float16_int8",
    "VK_KHR_shader_subgroup_extended_types",
    "VK_KHR_spirv_1_4",
    "VK_KHR_timeline_semaphore",
    "VK_KHR_uniform_buffer_standard_layout",
    "VK_KHR_zero_initialize_workgroup_memory",
]
FIRST_EXTENSION_TYPE = 1_000_000_000


def text(words: list[str]) -> str:
    return '"' + " ".join(dict.fromkeys(words)) + '"'


def row(kind: object, since: int, until: int, extensions: list[str], names: list[str]) -> str:
    return f"{{{kind}, {since}, {until}, {text(extensions)}, {text(names)}}},"


def version_of(name: str) -> int:
    return int(name[-3] + name[-1])


def structure_types(registry: ET.Element) -> dict[str, int]:
    numbers = {}
    for section in [*registry.findall("feature"), *registry.findall("extensions/extension")]:
        for enum in section.findall("require/enum[@extends='VkStructureType']"):
            if "value" in enum.attrib:
                numbers[enum.attrib["name"]] = int(enum.attrib["value"])
            elif "offset" in enum.attrib:
                block = int(enum.get("extnumber") or section.attrib["number"]) - 1
                offset = int(enum.attrib["offset"])
                numbers[enum.attrib["name"]] = FIRST_EXTENSION_TYPE + 1000 * block + offset
    return numbers


def feature_structs(registry: ET.Element, extensions: list[str]) -> list[str]:
    types = {t.get("name", ""): t for t in registry.findall("types/type[@category='struct']")}
    numbers = structure_types(registry)
    cores: dict[str, int] = {}
    givers: dict[str, list[str]] = {}
    for feature in registry.findall("feature"):
        if "vulkan" in feature.attrib["api"].split(","):
            for used in feature.findall("require/type"):
                cores[used.attrib["name"]] = version_of(feature.attrib["name"])
    for name in extensions:
        for used in registry.findall(f"extensions/extension[@name='{name}']/require/type"):
            if (struct := types.get(used.attrib["name"])) is not None:
                givers.setdefault(struct.get("alias") or struct.attrib["name"], []).append(name)
    rows: list[str] = []
    for name, struct in types.items():
        members = [member.findtext("name", "") for member in struct.findall("member")]
        core = cores.get(name, 0)
        if name == "VkPhysicalDeviceFeatures":
            rows.insert(0, row("VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2", 11, 0, [], members))
        if "VkPhysicalDeviceFeatures2" not in struct.get("structextends", ""):
            continue
        number = numbers.get(struct.findall("member")[0].get("values", ""))
        if re.fullmatch(r"VkPhysicalDeviceVulkan1\dFeatures", name):
            rows.append(row(number, core, 0, [], members[2:]))
        elif name in givers:
            # The struct for all of 1.1 came only with 1.2.
            since, until = (core, 12) if core == 11 else (0, core)
            rows.append(row(number, since, until, givers[name], members[2:]))
    return rows


def enabler(enable: ET.Element) -> str:
    if bit := re.fullmatch(r"VK_SUBGROUP_FEATURE_(\w+?)_BIT\w*", enable.get("value", "")):
        return "subgroup" + bit[1].title().replace("_", "")
    keys = ("feature", "member", "extension", "version")
    return next(enable.attrib[key] for key in keys if key in enable.attrib)


def main() -> None:
    prefix = Path(sys.argv[1])
    registry = ET.parse(prefix / "share/vulkan/registry/vk.xml").getroot()
    grammar = json.loads((prefix / "include/spirv/unified1/spirv.core.grammar.json").read_text())
    kinds = {kind["kind"]: kind for kind in grammar["operand_kinds"]}
    numbers = {
        name: each["value"]
        for each in kinds["Capability"]["enumerants"]
        for name in [each["enumerant"], *each.get("aliases", [])]
    }
    named = {e.attrib["extension"] for e in registry.findall("*/*/enable[@extension]")}
    extensions = sorted({name for name in named if not UNUSED.search(name)} | set(FURTHER))
    print("// Written by tests/vulkan/make_table.py.")
    print('#include "backend/vulkan/vulkan_table.h"\n')
    print(f"const char vulkan_extensions[] = {text(extensions)};\n")
    print("const FeatureStruct vulkan_feature_structs[] = {")
    print("\n".join(feature_structs(registry, extensions)), "{0}};\n")
    capabilities: dict[int, tuple[str, list[str]]] = {}
    for need in registry.findall("spirvcapabilities/spirvcapability"):
        if (name := need.attrib["name"]) in numbers:
            capabilities.setdefault(numbers[name], (name, []))[1].extend(map(enabler, need))
    print("const SpirvNeed vulkan_capability_needs[] = {")
    for number, (name, enablers) in sorted(capabilities.items()):
        print(f'{{"{name}", {text(enablers)}, {number}}},')
    print("{0}};\n\nconst SpirvNeed vulkan_extension_needs[] = {")
    for need in registry.findall("spirvextensions/spirvextension"):
        print(f'{{"{need.attrib["name"]}", {text([enabler(each) for each in need])}}},')
    print("{0}};")


if __name__ == "__main__":
    main()
