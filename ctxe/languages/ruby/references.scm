(call
  method: (identifier) @_require
  arguments: (argument_list . (string (string_content) @import))
  (#any-of? @_require "require" "require_relative"))
(superclass [(constant) @inherit (scope_resolution scope: (_) @receiver name: (_) @inherit)])
(call
  !receiver
  method: (identifier) @_include
  arguments: (argument_list [(constant) @inherit (scope_resolution scope: (_) @receiver name: (_) @inherit)])
  (#any-of? @_include "include" "prepend" "extend"))
(call
  receiver: [(constant) @new (scope_resolution scope: (_) @receiver name: (_) @new)]
  method: (identifier) @_new
  (#eq? @_new "new"))
(call receiver: (_) @receiver method: (identifier) @call)
(call !receiver method: (identifier) @call)
(scope_resolution scope: (_) @receiver name: (constant) @value)
(constant) @value
(method_parameters [(identifier) @local (_ name: (identifier) @local)])
(block_parameters [(identifier) @local (_ name: (identifier) @local) (destructured_parameter (identifier) @local)])
(lambda_parameters (identifier) @local)
(assignment left: [(identifier) @local (left_assignment_list (identifier) @local)])
(operator_assignment left: (identifier) @local)
(exception_variable (identifier) @local)
(for pattern: (identifier) @local)
; A bare name that is not a variable is a call.
(identifier) @call
