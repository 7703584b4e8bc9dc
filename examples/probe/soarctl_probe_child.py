"""
A part of soarctl_probe, which calls it.
"""


import phantom.rules as phantom
import json
from datetime import datetime, timedelta


################################################################################
## Global Custom Code Start
################################################################################
def tell(guess, question, answer):
    phantom.error(f"soarctl probe | {guess} | {question} | {answer!r}")


def after_empty_action(action=None, success=None, container=None, results=None, handle=None, **kwargs):
    tell("no-parameters", "an action calls back", True)


def after_empty_function(action=None, success=None, container=None, results=None, handle=None, **kwargs):
    tell("no-parameters", "a function calls back", True)


def after_pending(action=None, success=None, container=None, results=None, handle=None, **kwargs):
    tell("after-exception", "a pending action calls back", True)
################################################################################
## Global Custom Code End
################################################################################

@phantom.playbook_block()
def on_start(container):
    phantom.debug('on_start() called')

    # call 'try_it' block
    try_it(container=container)
    # call 'sibling' block
    sibling(container=container)

    return

@phantom.playbook_block()
def try_it(action=None, success=None, container=None, results=None, handle=None, filtered_artifacts=None, filtered_results=None, custom_function=None, loop_state_json=None, **kwargs):
    phantom.debug("try_it() called")

    playbook_input_trial = phantom.collect2(container=container, datapath=["playbook_input:trial"])
    playbook_input_asset = phantom.collect2(container=container, datapath=["playbook_input:asset"])

    playbook_input_trial_values = [item[0] for item in playbook_input_trial]
    playbook_input_asset_values = [item[0] for item in playbook_input_asset]

    ################################################################################
    ## Custom Code Start
    ################################################################################

    assets = playbook_input_asset_values
    if playbook_input_trial_values == ["exception"]:
        phantom.act("no op", parameters=[{"sleep_seconds": 1}], name="pending", assets=assets, callback=after_pending)
        raise RuntimeError("The probe raises this on purpose.")

    phantom.act("no op", parameters=[], name="empty_action", assets=assets, callback=after_empty_action)
    phantom.custom_function(custom_function="local/soarctl_probe_items", parameters=[], name="empty_function", callback=after_empty_function)

    ################################################################################
    ## Custom Code End
    ################################################################################

    phantom.save_block_result(key="try_it__inputs:0:playbook_input:trial", value=json.dumps(playbook_input_trial_values))
    phantom.save_block_result(key="try_it__inputs:1:playbook_input:asset", value=json.dumps(playbook_input_asset_values))

    phantom.save_block_result(key="try_it_called", value="True")

    return


@phantom.playbook_block()
def sibling(action=None, success=None, container=None, results=None, handle=None, filtered_artifacts=None, filtered_results=None, custom_function=None, loop_state_json=None, **kwargs):
    phantom.debug("sibling() called")

    playbook_input_trial = phantom.collect2(container=container, datapath=["playbook_input:trial"])

    playbook_input_trial_values = [item[0] for item in playbook_input_trial]

    ################################################################################
    ## Custom Code Start
    ################################################################################

    if playbook_input_trial_values == ["exception"]:
        tell("after-exception", "the next block of the same caller runs", True)

    ################################################################################
    ## Custom Code End
    ################################################################################

    phantom.save_block_result(key="sibling__inputs:0:playbook_input:trial", value=json.dumps(playbook_input_trial_values))

    phantom.save_block_result(key="sibling_called", value="True")

    return


@phantom.playbook_block()
def on_finish(container, summary):
    phantom.debug("on_finish() called")

    ################################################################################
    ## Custom Code Start
    ################################################################################

    if phantom.collect2(container=container, datapath=["playbook_input:trial"])[0][0] == "exception":
        tell("after-exception", "on_finish runs", True)
    else:
        tell("no-parameters", "the action counts as completed", bool(phantom.completed(action_names=["empty_action"])))
        tell("no-parameters", "the function counts as completed", bool(phantom.completed(custom_function_names=["empty_function"])))

    ################################################################################
    ## Custom Code End
    ################################################################################

    return