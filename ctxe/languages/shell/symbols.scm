(function_definition name: (_) @name) @function
[(command) (subshell) (command_substitution)] @local
(variable_assignment name: (variable_name) @name "=") @variable
(comment) @comment
