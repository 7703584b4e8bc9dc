"""
Scores the links in a reported email, and blocks the malicious ones once an analyst agrees.
"""


import phantom.rules as phantom
import json
from datetime import datetime, timedelta


@phantom.playbook_block()
def on_start(container):
    phantom.debug('on_start() called')

    # call 'find_links' block
    find_links(container=container)

    return

@phantom.playbook_block()
def find_links(action=None, success=None, container=None, results=None, handle=None, filtered_artifacts=None, filtered_results=None, custom_function=None, loop_state_json=None, **kwargs):
    phantom.debug("find_links() called")

    # collect filtered artifact ids and results for 'if' condition 1
    matched_artifacts_1, matched_results_1 = phantom.condition(
        container=container,
        conditions=[
            ["artifact:*.cef.requestURL", "!=", ""]
        ],
        conditions_dps=[
            ["artifact:*.cef.requestURL", "!=", ""]
        ],
        name="find_links:condition_1",
        delimiter=None)

    # call connected blocks if filtered artifacts or results
    if matched_artifacts_1 or matched_results_1:
        score_links(action=action, success=success, container=container, results=results, handle=handle, filtered_artifacts=matched_artifacts_1, filtered_results=matched_results_1)

    return


@phantom.playbook_block()
def score_links(action=None, success=None, container=None, results=None, handle=None, filtered_artifacts=None, filtered_results=None, custom_function=None, loop_state_json=None, **kwargs):
    phantom.debug("score_links() called")

    filtered_artifact_0_data_find_links = phantom.collect2(container=container, datapath=["filtered-data:find_links:condition_1:artifact:*.cef.requestURL"])

    filtered_artifact_0__cef_requesturl = [item[0] for item in filtered_artifact_0_data_find_links]

    inputs = {
        "url": filtered_artifact_0__cef_requesturl,
    }

    ################################################################################
    ## Custom Code Start
    ################################################################################

    # Write your custom code here...

    ################################################################################
    ## Custom Code End
    ################################################################################

    # call playbook "local/Score_Links", returns the playbook_run_id
    playbook_run_id = phantom.playbook("local/Score_Links", container=container, name="score_links", callback=any_malicious, inputs=inputs)

    return


@phantom.playbook_block()
def any_malicious(action=None, success=None, container=None, results=None, handle=None, filtered_artifacts=None, filtered_results=None, custom_function=None, loop_state_json=None, **kwargs):
    phantom.debug("any_malicious() called")

    # check for 'if' condition 1
    found_match_1 = phantom.decision(
        container=container,
        conditions=[
            ["score_links:playbook_output:malicious_url", "!=", ""]
        ],
        conditions_dps=[
            ["score_links:playbook_output:malicious_url", "!=", ""]
        ],
        name="any_malicious:condition_1",
        delimiter=None)

    # call connected blocks if condition 1 matched
    if found_match_1:
        ask_analyst(action=action, success=success, container=container, results=results, handle=handle)
        return

    return


@phantom.playbook_block()
def ask_analyst(action=None, success=None, container=None, results=None, handle=None, filtered_artifacts=None, filtered_results=None, custom_function=None, loop_state_json=None, **kwargs):
    phantom.debug("ask_analyst() called")

    # set approver and message variables for phantom.prompt call

    user = None
    role = "Incident Commander"
    message = """Case {0} holds malicious links: {1}"""

    # parameter list for template variable replacement
    parameters = [
        "container:name",
        "score_links:playbook_output:malicious_url"
    ]

    # responses
    response_types = [
        {
            "prompt": "Block them at the proxy?",
            "options": {
                "type": "list",
                "required": True,
                "choices": [
                    "Yes",
                    "No"
                ],
            },
        }
    ]

    phantom.prompt2(container=container, user=user, role=role, message=message, respond_in_mins=30, name="ask_analyst", parameters=parameters, response_types=response_types, callback=was_approved)

    return


@phantom.playbook_block()
def was_approved(action=None, success=None, container=None, results=None, handle=None, filtered_artifacts=None, filtered_results=None, custom_function=None, loop_state_json=None, **kwargs):
    phantom.debug("was_approved() called")

    # check for 'if' condition 1
    found_match_1 = phantom.decision(
        container=container,
        conditions=[
            ["ask_analyst:action_result.summary.responses.0", "==", "Yes"]
        ],
        conditions_dps=[
            ["ask_analyst:action_result.summary.responses.0", "==", "Yes"]
        ],
        name="was_approved:condition_1",
        delimiter=None)

    # call connected blocks if condition 1 matched
    if found_match_1:
        block_url(action=action, success=success, container=container, results=results, handle=handle)
        return

    return


@phantom.playbook_block()
def block_url(action=None, success=None, container=None, results=None, handle=None, filtered_artifacts=None, filtered_results=None, custom_function=None, loop_state_json=None, **kwargs):
    phantom.debug("block_url() called")

    # phantom.debug('Action: {0} {1}'.format(action['name'], ('SUCCEEDED' if success else 'FAILED')))

    score_links_output_malicious_url = phantom.collect2(container=container, datapath=["score_links:playbook_output:malicious_url"])

    parameters = []

    # build parameters list for 'block_url' call
    for score_links_output_malicious_url_item in score_links_output_malicious_url:
        if score_links_output_malicious_url_item[0] is not None:
            parameters.append({
                "url": score_links_output_malicious_url_item[0],
            })

    ################################################################################
    ## Custom Code Start
    ################################################################################

    # Write your custom code here...

    ################################################################################
    ## Custom Code End
    ################################################################################

    phantom.act("block url", parameters=parameters, name="block_url", assets=["proxy"], callback=write_summary)

    return


@phantom.playbook_block()
def write_summary(action=None, success=None, container=None, results=None, handle=None, filtered_artifacts=None, filtered_results=None, custom_function=None, loop_state_json=None, **kwargs):
    phantom.debug("write_summary() called")

    template = """Links to block:\n%%\n- {0}: {1}\n%%"""

    # parameter list for template variable replacement
    parameters = [
        "block_url:action_result.parameter.url",
        "block_url:action_result.status"
    ]

    ################################################################################
    ## Custom Code Start
    ################################################################################

    # Write your custom code here...

    ################################################################################
    ## Custom Code End
    ################################################################################

    phantom.format(container=container, template=template, parameters=parameters, name="write_summary")

    record_outcome(container=container)

    return


@phantom.playbook_block()
def record_outcome(action=None, success=None, container=None, results=None, handle=None, filtered_artifacts=None, filtered_results=None, custom_function=None, loop_state_json=None, **kwargs):
    phantom.debug("record_outcome() called")

    write_summary = phantom.get_format_data(name="write_summary")

    ################################################################################
    ## Custom Code Start
    ################################################################################

    # Write your custom code here...

    ################################################################################
    ## Custom Code End
    ################################################################################

    phantom.add_note(container=container, content=write_summary, note_format="markdown", note_type="general", title="Malicious links")
    phantom.set_severity(container=container, severity="high")

    container = phantom.get_container(container.get('id', None))

    return


@phantom.playbook_block()
def on_finish(container, summary):
    phantom.debug("on_finish() called")

    ################################################################################
    ## Custom Code Start
    ################################################################################

    # Write your custom code here...

    ################################################################################
    ## Custom Code End
    ################################################################################

    return