(call target: (identifier) @_import (arguments . (alias) @import) (#any-of? @_import "alias" "import" "require" "use"))
(call target: (dot left: (_) @receiver right: (identifier) @call))
(call
  target: (identifier) @call
  (#not-match? @call "^(def.*|alias|import|require|use|if|unless|case|cond|with|for|quote|unquote|doc|moduledoc|spec|type|impl)$"))
