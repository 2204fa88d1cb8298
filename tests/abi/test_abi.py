"""The check must pass each kind of addition to the real header, and fail each kind of break."""

import subprocess
import unittest
from pathlib import Path

from abi import HERE, facts

INCLUDE = Path(HERE, "../../include")
HEADER = (INCLUDE / "keel.h").read_text()


class InterfaceCheck(unittest.TestCase):
    def breaks(self, old: str, new: str) -> bool:
        self.assertIn(old, HEADER)
        return not set(facts(HEADER)) <= set(facts(HEADER.replace(old, new)))

    def test_additions_pass(self) -> None:
        for old, new in [
            ("uint32_t keel_version(void);", "uint32_t keel_version(void); void keel_more(KeelWorld world);"),
            ("} KeelBodyDef;", "uint64_t more; } KeelBodyDef;"),
            ("} KeelContactEvent;", "uint64_t more; } KeelContactEvent;"),
            ("uint32_t reserved;", "float meaning;"),
            ("keel_world_step(KeelWorld world, float dt)", "keel_world_step(KeelWorld world, float seconds)"),
        ]:
            self.assertFalse(self.breaks(old, new), new)

    def test_other_changes_fail(self) -> None:
        for old, new in [
            ("uint32_t keel_version(void);", ""),
            ("keel_world_step(KeelWorld world, float dt)", "keel_world_step(KeelWorld world, double dt)"),
            ("#define KEEL_BUSY 3", "#define KEEL_BUSY 9"),
            ("float linear_damping;", "uint64_t more; float linear_damping;"),
            ("float linear_damping;", "uint32_t linear_damping;"),
            ("} KeelPose;", "uint64_t more; } KeelPose;"),
            ("typedef int32_t KeelStatus;", "typedef int64_t KeelStatus;"),
            ("(*KeelSpawn)(KeelTask task, void *context)", "(*KeelSpawn)(void *context, KeelTask task)"),
        ]:
            self.assertTrue(self.breaks(old, new), new or old)

    def test_the_compiler_agrees_on_every_offset(self) -> None:
        fields = [fact.split() for fact in facts(HEADER) if fact.startswith("field ")]
        claims = [f"static_assert(offsetof({words[1][:-1].replace('.', ',')}) == {words[-1]});" for words in fields]
        source = "\n".join(["#include <stddef.h>", "#include <keel.h>", *claims])
        command = ["c++", "-std=c++17", "-fsyntax-only", f"-I{INCLUDE}", "-x", "c++", "-"]
        self.assertGreater(len(claims), 100)
        subprocess.run(command, input=source, text=True, check=True)
