// Words that say how something failed. They are never taken for the variable part of an error.

const WORDS = `
  not no non never cannot can't cant couldn't doesn't didn't isn't wasn't unable without already too only must
  found missing unknown exist exists empty null undefined gone duplicate conflict mismatch match
  timeout timed deadline expired expire stale closed reset refused unreachable unavailable available offline down
  overloaded busy maintenance aborted cancelled canceled interrupted broken crashed killed
  invalid illegal malformed bad wrong incorrect unsupported unexpected unrecognized unprocessable parse corrupt required
  denied forbidden unauthorized unauthorised unauthenticated permission allowed permitted blocked locked suspended
  disabled frozen revoked rejected declined ineligible eligible
  insufficient enough exceeded exceeds exhausted limit limited quota throttled many large long full overflow
  internal gateway server service request requests connection deadlock syntax
  nicht kein keine gefunden ungültig ungültige abgelaufen verweigert abgelehnt zeitüberschreitung
  pas aucun introuvable invalide expiré refusé indisponible délai
  encontrado encontrada inválido inválida caducado denegado rechazado rechazada agotado disponible
  não expirado negado recusado esgotado indisponível trovato valido scaduto negato rifiutato
  niet geen gevonden ongeldig verlopen geweigerd`;

const FAILURE_WORDS = new Set(WORDS.trim().split(/\s+/));

/** Such as `#503`, `ECONNRESET` and `KeyError`, in lower case. */
const NAME_OF_A_FAILURE = /^#|^e(?:conn|noent|acces|pipe|perm|timedout|host|net|notfound|ai_)|.(?:error|exception)$/;

/** Takes a word in lower case. A name such as `card_declined` counts if any of its parts does. */
export function isFailureWord(word: string): boolean {
  return NAME_OF_A_FAILURE.test(word) || word.split('_').some((part) => FAILURE_WORDS.has(part));
}
