description: A part of soarctl_probe, which calls it.
inputs:
  trial: { description: no_parameters or exception. }
  asset: { description: An asset of the app that has the action "no op". }

global_code: |
  def tell(guess, question, answer):
      phantom.error(f"soarctl probe | {guess} | {question} | {answer!r}")


  def after_empty_action(action=None, success=None, container=None, results=None, handle=None, **kwargs):
      tell("no-parameters", "an action calls back", True)


  def after_empty_function(action=None, success=None, container=None, results=None, handle=None, **kwargs):
      tell("no-parameters", "a function calls back", True)


  def after_pending(action=None, success=None, container=None, results=None, handle=None, **kwargs):
      tell("after-exception", "a pending action calls back", True)

start: [try_it, sibling]
blocks:
  try_it:
    type: code
    inputs: [playbook_input:trial, playbook_input:asset]
    code: |
      assets = playbook_input_asset_values
      if playbook_input_trial_values == ["exception"]:
          phantom.act("no op", parameters=[{"sleep_seconds": 1}], name="pending", assets=assets, callback=after_pending)
          raise RuntimeError("The probe raises this on purpose.")

      phantom.act("no op", parameters=[], name="empty_action", assets=assets, callback=after_empty_action)
      phantom.custom_function(custom_function="local/soarctl_probe_items", parameters=[], name="empty_function", callback=after_empty_function)
    next: end

  sibling:
    type: code
    inputs: [playbook_input:trial]
    code: |
      if playbook_input_trial_values == ["exception"]:
          tell("after-exception", "the next block of the same caller runs", True)
    next: end

  on_finish:
    type: end
    code: |
      if phantom.collect2(container=container, datapath=["playbook_input:trial"])[0][0] == "exception":
          tell("after-exception", "on_finish runs", True)
      else:
          tell("no-parameters", "the action counts as completed", bool(phantom.completed(action_names=["empty_action"])))
          tell("no-parameters", "the function counts as completed", bool(phantom.completed(custom_function_names=["empty_function"])))
