"""
Asks this instance what soarctl&#39;s simulation has to guess, and logs each answer.
"""


import phantom.rules as phantom
import json
from datetime import datetime, timedelta


################################################################################
## Global Custom Code Start
################################################################################
ALL = "artifact:*.cef."


def ask(guess, question, work):
    """An error is the only line that the log keeps whatever the playbook's settings."""
    try:
        answer = repr(work())
    except Exception as error:
        answer = f"raises {type(error).__name__}"
    phantom.error(f"soarctl probe | {guess} | {question} | {answer}")


def holds(container, *condition, delimiter=None):
    return bool(phantom.decision(container=container, conditions=[list(condition)], scope="all", delimiter=delimiter))


def rows(container, *datapaths, scope="all"):
    return [list(row) for row in phantom.collect2(container=container, datapath=list(datapaths), scope=scope)]


def kept(container, name, condition, datapath, scope="all"):
    phantom.condition(container=container, conditions=[condition], name=f"{name}:condition_1", scope="all")
    return rows(container, f"filtered-data:{name}:condition_1:{datapath}", scope=scope)


def after_half_failed(action=None, success=None, container=None, results=None, handle=None, **kwargs):
    ask("partial-failure", "success when one of two results failed", lambda: bool(success))
    ask("result-shape", "results in each entry, for two sets of parameters", lambda: [len(one["action_results"]) for one in results])


def after_twins(action=None, success=None, container=None, results=None, handle=None, **kwargs):
    ask("duplicate-parameters", "results of two identical sets of parameters", lambda: len(rows(container, "twins:action_result.status")))


def after_items(action=None, success=None, container=None, results=None, handle=None, **kwargs):
    item = "items:custom_function_result.data.*."
    ask("callback-arguments", "action after a function is None", lambda: action is None)
    ask("result-shape", "results after a function hold custom_function_results", lambda: "custom_function_results" in results[0])
    ask("returned-list", "data.n of a returned list", lambda: rows(container, "items:custom_function_result.data.n"))
    ask("matching-items", "n after a filter on n == 1", lambda: kept(container, "one", [item + "n", "==", 1], item + "n"))
    ask("matching-items", "n after a filter on n == m", lambda: kept(container, "pair", [item + "n", "==", item + "m"], item + "n"))


def after_no_parameters(action=None, success=None, container=None, results=None, handle=None, **kwargs):
    ask("no-parameters", "the run succeeds", lambda: bool(success))
    ask("callback-arguments", "action after a child is None", lambda: action is None)
    ask("result-shape", "type of results after a child", lambda: type(results).__name__)


def after_exception(action=None, success=None, container=None, results=None, handle=None, **kwargs):
    ask("child-status", "success after a child that raised", lambda: bool(success))
################################################################################
## Global Custom Code End
################################################################################

@phantom.playbook_block()
def on_start(container):
    phantom.debug('on_start() called')

    # call 'add_artifacts' block
    add_artifacts(container=container)

    return

@phantom.playbook_block()
def add_artifacts(action=None, success=None, container=None, results=None, handle=None, filtered_artifacts=None, filtered_results=None, custom_function=None, loop_state_json=None, **kwargs):
    phantom.debug("add_artifacts() called")

    ################################################################################
    # The only change that the probe makes.
    ################################################################################

    ################################################################################
    ## Custom Code Start
    ################################################################################

    if container["name"] != "soarctl probe" or rows(container, "artifact:*.id"):
        raise RuntimeError('Run this on a new container named "soarctl probe", with no artifacts.')

    first = {"word": "a", "text": "5", "number": 5, "yes": "true", "blank": "", "zones": "x,y", "items": [1, "b"], "pairs": {"k": "v"}, "nothing": []}
    for cef in (first, {"word": "b"}):
        phantom.add_artifact(container=container, raw_data={}, cef_data=cef, label="probe", name=cef["word"], severity="low", run_automation=False)

    ask("added-artifacts", "artifacts added by this run, in its own scope", lambda: rows(container, ALL + "word", scope=None))
    ask("added-artifacts", "filtered artifacts, read in the scope new", lambda: kept(container, "word", [ALL + "word", "==", "b"], ALL + "word", scope="new"))

    ################################################################################
    ## Custom Code End
    ################################################################################

    phantom.save_block_result(key="add_artifacts_called", value="True")

    compare_values(container=container)

    return


@phantom.playbook_block()
def compare_values(action=None, success=None, container=None, results=None, handle=None, filtered_artifacts=None, filtered_results=None, custom_function=None, loop_state_json=None, **kwargs):
    phantom.debug("compare_values() called")

    ################################################################################
    ## Custom Code Start
    ################################################################################

    none = "never_ran:action_result.status"
    for guess, *condition in [
        ("numeric-text", ALL + "text", "==", 5),
        ("numeric-text", ALL + "number", "==", "5"),
        ("numeric-text", ALL + "text", "<", "10"),
        ("boolean-text", ALL + "yes", "==", True),
        ("none-order", ALL + "absent", "==", ""),
        ("none-order", ALL + "absent", "<", 1),
        ("no-rows", none, "!=", "x"),
        ("no-rows", none, "not in", "x"),
        ("unary-operator", ALL + "absent", "is None"),
        ("unary-operator", ALL + "absent", "is not None"),
        ("unary-operator", ALL + "absent", "is empty"),
        ("unary-operator", ALL + "word", "is not empty"),
        ("unary-operator", ALL + "yes", "is True"),
        ("unary-operator", ALL + "yes", "is False"),
    ]:
        ask(guess, " ".join(map(repr, condition)), lambda: holds(container, *condition))

    def split(*comparison):
        conditions = [[ALL + "word", "==", "a"], [ALL + "zones", *comparison]]
        return bool(phantom.decision(container=container, conditions=conditions, logical_operator="and", scope="all", delimiter=","))

    for comparison in [("==", "x"), ("!=", "x"), ("not in", "x")]:
        ask("any-piece", "'x,y', split, %s %r" % comparison, lambda: split(*comparison))

    ask("scalar-input", "an input that was left out", lambda: rows(container, "playbook_input:absent"))
    ask("empty-wildcard", "* over an empty list and a missing one", lambda: rows(container, ALL + "nothing.*"))
    for spelling in ("now", "system:now", "playbook:now", "datetime:now"):
        ask("now", f"the datapath {spelling} gives a value", lambda: any(row[0] for row in rows(container, spelling)))

    ################################################################################
    ## Custom Code End
    ################################################################################

    phantom.save_block_result(key="compare_values_called", value="True")

    fill_templates(container=container)

    return


@phantom.playbook_block()
def fill_templates(action=None, success=None, container=None, results=None, handle=None, filtered_artifacts=None, filtered_results=None, custom_function=None, loop_state_json=None, **kwargs):
    phantom.debug("fill_templates() called")

    ################################################################################
    ## Custom Code Start
    ################################################################################

    def fill(template, *parameters, drop_none=False):
        return phantom.format(container=container, template=template, parameters=list(parameters), scope="all", drop_none=drop_none)

    repeated = "<\n%%\n{0}={1}\n%%\n>"
    ask("format-columns", "a column of two and one of one", lambda: fill(repeated, ALL + "word", "container:name"))
    ask("format-columns", "uneven columns", lambda: fill(repeated, ALL + "word", ALL + "items.*"))
    ask("format-columns", "no rows", lambda: fill(repeated, "never_ran:action_result.status", "never_ran:action_result.message"))
    ask("format-columns", "drop_none", lambda: fill(repeated, ALL + "word", ALL + "text", drop_none=True))
    ask("format-values", "a list and a dict", lambda: fill("{0} {1}", ALL + "items", ALL + "pairs", drop_none=True))

    ################################################################################
    ## Custom Code End
    ################################################################################

    phantom.save_block_result(key="fill_templates_called", value="True")

    start_calls(container=container)

    return


@phantom.playbook_block()
def start_calls(action=None, success=None, container=None, results=None, handle=None, filtered_artifacts=None, filtered_results=None, custom_function=None, loop_state_json=None, **kwargs):
    phantom.debug("start_calls() called")

    ################################################################################
    # The action only waits, and refuses a negative time.
    ################################################################################

    playbook_input_asset = phantom.collect2(container=container, datapath=["playbook_input:asset"])

    playbook_input_asset_values = [item[0] for item in playbook_input_asset]

    ################################################################################
    ## Custom Code Start
    ################################################################################

    assets = playbook_input_asset_values
    for name, times, callback in [("half_failed", [1, -1], after_half_failed), ("twins", [1, 1], after_twins), ("unawaited", [15], None)]:
        phantom.act("no op", parameters=[{"sleep_seconds": seconds} for seconds in times], name=name, assets=assets, callback=callback)

    phantom.custom_function(custom_function="local/soarctl_probe_items", parameters=[{"count": 3}], name="items", callback=after_items)

    # Each of these may decide how its run ends, so each has a run of its own.
    for trial, callback in [("no_parameters", after_no_parameters), ("exception", after_exception)]:
        phantom.playbook("local/soarctl_probe_child", container=container, name=trial, callback=callback, inputs={"trial": [trial], "asset": assets})

    ################################################################################
    ## Custom Code End
    ################################################################################

    phantom.save_block_result(key="start_calls__inputs:0:playbook_input:asset", value=json.dumps(playbook_input_asset_values))

    phantom.save_block_result(key="start_calls_called", value="True")

    return


@phantom.playbook_block()
def on_finish(container, summary):
    phantom.debug("on_finish() called")

    ################################################################################
    ## Custom Code Start
    ################################################################################

    ask("on-finish", "an action with no callback has ended by on_finish", lambda: bool(phantom.completed(action_names=["unawaited"])))
    ask("on-finish", "type of summary", lambda: type(summary).__name__)

    ################################################################################
    ## Custom Code End
    ################################################################################

    return