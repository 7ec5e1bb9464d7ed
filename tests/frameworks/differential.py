#!/usr/bin/env python3
"""Compares crease with a framework on seeded random models, each saved in every way.

crease must agree or refuse, unless a plain chain would have given the same file and crease read
that. If it refuses with hints, each must be accepted, and one must give the right network.
"""

import argparse
import collections
import importlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import warnings
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from plans import Array, Framework, Plan, draw, plain_twins

HINT = re.compile(r"--layers (?!with|and)[^\s;]+(?: --layout \S+)?|--layout \S+")
POINTS = 6


class Refused(Exception):
    """The message of a command that ended with status 2."""


@dataclass
class Trial:
    crease: str
    framework: Framework
    plan: Plan
    points: Array
    wanted: Array
    known: dict[str, Array]  # crease's outputs, by fingerprint
    way: str
    file: Path

    def ask(self, command: str, options: list[str]) -> Any:
        line = [self.crease, command, str(self.file), "--json", *options]
        done = subprocess.run(line, capture_output=True, text=True, check=False)
        if done.returncode == 2:
            raise Refused(done.stderr.strip())
        done.check_returncode()
        return json.loads(done.stdout)

    def read(self, options: list[str]) -> Array:
        about = self.ask("info", options)
        if about["fingerprint"] not in self.known:
            rows = []
            for point in self.points[: POINTS if about["input_dim"] == self.plan.inputs else 0]:
                at = ",".join(str(Fraction(float(x))) for x in point)
                output = self.ask("eval", [f"--at={at}", *options])["output"]
                rows.append([float(Fraction(y)) for y in output])
            self.known[about["fingerprint"]] = np.array(rows, np.float32)
        return self.known[about["fingerprint"]]

    def could_be_plain(self, got: Array) -> bool:
        seen = self.framework.visible(self.plan, self.way)
        return any(
            self.framework.visible(twin, self.way) == seen
            and agree(got, self.framework.outputs(twin, self.points))
            for twin in plain_twins(self.plan)
        )

    def paste(self, message: str) -> str:
        try:
            readings = [self.read(shlex.split(hint)) for hint in HINT.findall(message)]
        except Refused as again:
            # The layers were only the first thing to settle.
            return "refused" if "--slope" in str(again) else f"FAULT: {message}, then {again}"
        if any(agree(got, self.wanted) for got in readings):
            return "right with a hint"
        if not readings:
            plain = self.plan.departure == "none"
            return f"FAULT: a plain chain has no way in: {message}" if plain else "refused"
        if "or the like" in message:
            return "refused, with too many readings to list"
        if any(map(self.could_be_plain, readings)):
            return "hinted as the plain chain that gives the same file"
        if "if it is a plain chain" in message and self.plan.departure != "none":
            return "refused"
        return f"FAULT: no hint is right: {message}"

    def judge(self) -> str:
        try:
            got = self.read([])
        except Refused as refusal:
            return self.paste(str(refusal))
        if agree(got, self.wanted):
            return "right"
        if self.could_be_plain(got):
            return "read as the plain chain that gives the same file"
        return "FAULT: misread"


def agree(got: Array, wanted: Array) -> bool:
    """The framework computes in binary32."""
    slack = 1e-4 * max(1.0, float(np.abs(wanted).max()))
    return got.shape == wanted.shape and bool(np.abs(got - wanted).max() <= slack)


def load(name: str) -> Framework:
    """Imports only the framework that is asked for."""
    os.environ.setdefault("KERAS_BACKEND", "torch")
    framework: Framework
    if name == "torch":
        framework = importlib.import_module("torch_models").PyTorch()
    else:
        framework = importlib.import_module("keras_models").Keras(importlib.import_module(name))
    return framework


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crease")
    parser.add_argument("framework", choices=["torch", "keras", "tf_keras"])
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--keep", type=Path, help="a folder for the files that fail")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    framework, tally = load(args.framework), collections.Counter[str]()
    for seed in range(args.first, args.first + args.seeds):
        plan = draw(seed, framework.styles)
        points = np.random.default_rng(seed).integers(-24, 25, (POINTS, plan.inputs)) / 4
        points = points.astype(np.float32)
        wanted = framework.outputs(plan.kept, points)
        known: dict[str, Array] = {}
        with tempfile.TemporaryDirectory() as folder:
            for way, file in framework.save(plan, Path(folder)):
                trial = Trial(args.crease, framework, plan, points, wanted, known, way, file)
                verdict = trial.judge()
                tally[verdict.partition(":")[0]] += 1
                if not verdict.startswith("FAULT"):
                    continue
                steps = " ".join(f"{s.kind}:{s.form}:{s.group}" for s in plan.steps)
                print(f"seed {seed}, {plan.style}, {way}: {verdict}\n    {steps}", flush=True)
                if args.keep:
                    args.keep.mkdir(exist_ok=True)
                    (args.keep / f"{seed}_{way}").write_bytes(file.read_bytes())
    for verdict, count in tally.most_common():
        print(f"{count:6} {verdict}")
    return int(tally["FAULT"] > 0)


if __name__ == "__main__":
    sys.exit(main())
