// The tokens of D.
//
// A probe description such as `syscall::*:entry` or `tick-5s` is one token at the top of a script
// and would be several inside a clause, hence the two modes. Which mode applies, which names are
// types, and which `/` ends a predicate all depend on context, and compiler/parse/scanner.cpp
// decides them: lexing with semantic predicates is five times slower.
lexer grammar DLexer;

tokens {
  TYPE_NAME,
  END_PREDICATE,
  FOR,
  FUNCTION,
  RETURN,
  PROVIDER,
  PROBE
}

// The default mode: between clauses, and among a clause's descriptions.

TOP_SPACE     : Space -> skip;
TOP_COMMENT   : Comment -> skip;
TOP_UNCLOSED  : '/*' -> type(UNCLOSED_COMMENT);
TOP_DIRECTIVE : Directive -> type(DIRECTIVE);
DESCRIPTION   : [-$:a-zA-Z0-9_.?*\\[\]!`]+;
TOP_COMMA     : ',' -> type(COMMA);
TOP_SLASH     : '/' -> type(SLASH);
TOP_BRACE     : '{' -> type(LEFT_BRACE);
TOP_SEMICOLON : ';' -> type(SEMICOLON);
TOP_STRAY     : . -> type(STRAY);

// Predicates, actions and declarations.
mode CODE;

SPACE            : Space -> skip;
COMMENT          : Comment -> skip;
UNCLOSED_COMMENT : '/*';
DIRECTIVE        : Directive;

AUTO       : 'auto';
CHAR       : 'char';
CONST      : 'const';
DOUBLE     : 'double';
ELSE       : 'else';
ENUM       : 'enum';
EXTERN     : 'extern';
FLOAT      : 'float';
IF         : 'if';
INLINE     : 'inline';
INT        : 'int';
LONG       : 'long';
OFFSETOF   : 'offsetof';
REGISTER   : 'register';
RESTRICT   : 'restrict';
SELF       : 'self';
SHORT      : 'short';
SIGNED     : 'signed';
SIZEOF     : 'sizeof';
STATIC     : 'static';
STRING     : 'string';
STRINGOF   : 'stringof';
STRUCT     : 'struct';
THIS       : 'this';
TRANSLATOR : 'translator';
TYPEDEF    : 'typedef';
UNION      : 'union';
UNSIGNED   : 'unsigned';
VOID       : 'void';
VOLATILE   : 'volatile';
XLATE      : 'xlate';

// A backquote names a kernel symbol, which the checker refuses with an explanation.
IDENTIFIER  : [a-zA-Z_`] [a-zA-Z0-9_`]*;
AGGREGATION : '@' ([a-zA-Z_] [a-zA-Z0-9_]*)?;
MACRO       : '$' '$'? [a-zA-Z0-9_]+;

// Numbers take in any trailing letters, so that `09` and `10ms` get a diagnostic of their own.
FRACTION           : (([0-9]* '.' [0-9]+ | [0-9]+ '.') Exponent? | [0-9]+ Exponent) [a-zA-Z0-9_]*;
INTEGER            : [0-9] [a-zA-Z0-9_]*;
STRING_LITERAL     : '"' (~["\\\n] | '\\' .)* '"';
CHARACTER_LITERAL  : '\'' (~['\\\n] | '\\' ~'\n')* '\'';
UNCLOSED_QUOTATION : ["'];

LEFT_PAREN    : '(';
RIGHT_PAREN   : ')';
LEFT_BRACKET  : '[';
RIGHT_BRACKET : ']';
LEFT_BRACE    : '{';
RIGHT_BRACE   : '}';
COMMA         : ',';
SEMICOLON     : ';';
COLON         : ':';
QUESTION      : '?';
DOT           : '.';
ARROW         : '->';
ELLIPSIS      : '...';

PLUS          : '+';
MINUS         : '-';
STAR          : '*';
SLASH         : '/';
PERCENT       : '%';
AMPERSAND     : '&';
BAR           : '|';
CARET         : '^';
TILDE         : '~';
BANG          : '!';
SHIFT_LEFT    : '<<';
SHIFT_RIGHT   : '>>';
LESS          : '<';
LESS_EQUAL    : '<=';
GREATER       : '>';
GREATER_EQUAL : '>=';
EQUAL         : '==';
NOT_EQUAL     : '!=';
AND           : '&&';
OR            : '||';
XOR           : '^^';
INCREMENT     : '++';
DECREMENT     : '--';
ASSIGN        : '=';
UPDATE        : ([-+*/%&|^] | '<<' | '>>') '=';

STRAY : .;

fragment Exponent  : [eE] [-+]? [0-9]+;
fragment Space     : ([ \t\n\r\f\u000b] | '\\\n')+;
fragment Comment   : '/*' .*? '*/' | '//' ~'\n'*;
fragment Directive : '#' (~'\n' | '\\\n')*;
