import absent from "./shim/_absent.py";
import bridge from "./shim/_bridge.py";
import code from "./shim/_code.py";
import engine from "./shim/_engine.py";
import phantom from "./shim/phantom/__init__.py";
import rules from "./shim/phantom/rules.py";
import utils from "./shim/phantom/utils.py";
import vault from "./shim/phantom/vault.py";
import pytz from "./shim/pytz.py";
import requests from "./shim/requests.py";

/** The Python that every run can import, by its path. */
export const SHIM: Record<string, string> = {
  "_absent.py": absent,
  "_bridge.py": bridge,
  "_code.py": code,
  "_engine.py": engine,
  "phantom/__init__.py": phantom,
  "phantom/rules.py": rules,
  "phantom/utils.py": utils,
  "phantom/vault.py": vault,
  "pytz.py": pytz,
  "requests.py": requests,
};
