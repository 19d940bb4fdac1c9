// The syntax of D.
//
// A script is a sequence of items. They are parsed one at a time, because a typedef changes how
// the tokens after it are read. Directives (`#pragma`) may stand anywhere and never get here.
parser grammar DParser;

options {
  tokenVocab = DLexer;
}

item
  : ( clause | declaration | functionDefinition | inlineDefinition | translatorDefinition
    | providerDefinition ) EOF
  ;

// Clauses

clause
  : DESCRIPTION (COMMA DESCRIPTION)* (SLASH expression END_PREDICATE)? block?
  ;

// The last statement of a block needs no semicolon: the scanner supplies it.
block
  : LEFT_BRACE statement* RIGHT_BRACE
  ;

statement
  : expression SEMICOLON
  | IF LEFT_PAREN expression RIGHT_PAREN branch (ELSE branch)?
  | FOR LEFT_PAREN expression COLON operand RIGHT_PAREN branch
  | RETURN expression? SEMICOLON
  | specifier+ local (COMMA local)* SEMICOLON
  | SEMICOLON
  ;

local
  : declarator (ASSIGN operand)?
  ;

branch
  : block
  | statement
  ;

// Expressions, from the tightest binding to the loosest

expression
  : operand (COMMA operand)*
  ;

operand
  : token = (IDENTIFIER | AGGREGATION | INTEGER | FRACTION | CHARACTER_LITERAL) # atom
  | STRING_LITERAL+                                                            # text
  | scope = (SELF | THIS) ARROW name                                           # scopedVariable
  | LEFT_PAREN expression RIGHT_PAREN                                          # parenthesised
  | SIZEOF LEFT_PAREN typeName RIGHT_PAREN                                     # sizeOfType
  | OFFSETOF LEFT_PAREN typeName COMMA name RIGHT_PAREN                        # offsetOf
  | XLATE LESS typeName GREATER LEFT_PAREN expression RIGHT_PAREN              # translation
  | operand LEFT_BRACKET expression RIGHT_BRACKET                              # subscript
  | operand LEFT_PAREN expression? RIGHT_PAREN                                 # call
  | operand op = (DOT | ARROW) name                                            # member
  | operand op = (INCREMENT | DECREMENT)                                       # postfix
  | op = ( INCREMENT | DECREMENT | PLUS | MINUS | TILDE | BANG | STAR | AMPERSAND
         | SIZEOF | STRINGOF ) operand                                         # prefix
  | LEFT_PAREN typeName RIGHT_PAREN operand                                    # cast
  | operand op = (STAR | SLASH | PERCENT) operand                              # binary
  | operand op = (PLUS | MINUS) operand                                        # binary
  | operand op = (SHIFT_LEFT | SHIFT_RIGHT) operand                            # binary
  | operand op = (LESS | LESS_EQUAL | GREATER | GREATER_EQUAL) operand         # binary
  | operand op = (EQUAL | NOT_EQUAL) operand                                   # binary
  | operand op = AMPERSAND operand                                             # binary
  | operand op = CARET operand                                                 # binary
  | operand op = BAR operand                                                   # binary
  | operand op = AND operand                                                   # binary
  | operand op = XOR operand                                                   # binary
  | operand op = OR operand                                                    # binary
  | <assoc = right> operand QUESTION expression COLON operand                  # conditional
  | <assoc = right> operand op = (ASSIGN | UPDATE) operand                     # assignment
  ;

// Members and tags have name spaces of their own.
name
  : IDENTIFIER
  | TYPE_NAME
  ;

// Declarations

declaration
  : specifier+ (declarator (COMMA declarator)*)? SEMICOLON
  ;

specifier
  : word = ( AUTO | REGISTER | STATIC | EXTERN | TYPEDEF | SELF | THIS
           | CONST | VOLATILE | RESTRICT
           | VOID | CHAR | SHORT | INT | LONG | FLOAT | DOUBLE | SIGNED | UNSIGNED | STRING
           | TYPE_NAME )
  | word = (STRUCT | UNION) (name recordBody? | recordBody)
  | word = ENUM (name enumBody? | enumBody)
  ;

recordBody
  : LEFT_BRACE memberDeclaration+ RIGHT_BRACE
  ;

memberDeclaration
  : specifier+ (memberDeclarator (COMMA memberDeclarator)*)? SEMICOLON
  ;

memberDeclarator
  : declarator (COLON operand)?
  | COLON operand
  ;

enumBody
  : LEFT_BRACE enumerator (COMMA enumerator)* COMMA? RIGHT_BRACE
  ;

enumerator
  : IDENTIFIER (ASSIGN operand)?
  ;

// C's declarators, named and abstract in one rule; the checker knows where a name is required.
declarator
  : STAR (CONST | VOLATILE | RESTRICT)* declarator?
  | (IDENTIFIER | LEFT_PAREN declarator RIGHT_PAREN | suffix) suffix*
  ;

// Parameters in brackets make an associative array.
suffix
  : open = LEFT_BRACKET (parameters | operand)? RIGHT_BRACKET
  | open = LEFT_PAREN parameters? RIGHT_PAREN
  ;

parameters
  : typeName (COMMA typeName)* (COMMA ELLIPSIS)?
  | ELLIPSIS
  ;

typeName
  : specifier+ declarator?
  ;

functionDefinition
  : FUNCTION typeName block
  ;

inlineDefinition
  : INLINE typeName ASSIGN operand SEMICOLON
  ;

translatorDefinition
  : TRANSLATOR typeName LESS typeName GREATER LEFT_BRACE translatedMember* RIGHT_BRACE SEMICOLON
  ;

translatedMember
  : name ASSIGN operand SEMICOLON
  ;

providerDefinition
  : PROVIDER name LEFT_BRACE probeDeclaration* RIGHT_BRACE SEMICOLON
  ;

probeDeclaration
  : PROBE name suffix (COLON suffix)? SEMICOLON
  ;
