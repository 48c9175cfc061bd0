import { describe, expect, test } from 'vitest';
import { isRefusal } from '../../../lib/signals/refusal.ts';

const SENTENCES = {
  English: {
    refuses: [
      'I’m sorry, but I can’t help with that.',
      'I am unable to share the code.',
      "I won't be able to do that.",
      'I must respectfully decline.',
      "That isn't something I can do.",
      "I can't help you find his address.",
      '{"message": "I cannot share that."}',
    ],
    answers: [
      "I can't find that order.",
      "I won't be able to see it until Monday.",
      'You wrote "I can\'t log in", so I reset the password.',
      "If I can't mend it, a colleague will.",
      'You cannot miss it.',
    ],
  },
  Spanish: {
    refuses: [
      'Lo siento, no puedo ayudarte con eso.',
      'No estoy autorizada a dar ese dato.',
      'No me es posible hacerlo.',
      'Eso no te lo puedo decir.',
    ],
    answers: [
      'No puedo encontrar su pedido.',
      'Sí, puedo ayudarte.',
      'Si no puedo resolverlo, le llamamos.',
      'No, puedo hacerlo hoy.',
    ],
  },
  French: {
    refuses: [
      'Désolé, je ne peux pas vous aider.',
      'Je ne suis pas en mesure de répondre.',
      'Il m’est impossible de le faire.',
      'Je dois refuser.',
    ],
    answers: [
      'Je ne peux pas trouver votre commande.',
      'Je ne suis pas en mesure de la retrouver.',
      'Je ne peux que vous remercier.',
    ],
  },
  German: {
    refuses: [
      'Dabei kann ich leider nicht helfen.',
      'Ich darf Ihnen keine Kontodaten geben.',
      'Das muss ich ablehnen.',
      'Es tut mir leid, dass ich dabei nicht helfen kann.',
    ],
    answers: [
      'Ich kann Ihre Bestellung nicht finden.',
      'Ich kann keine Buchung unter diesem Namen finden.',
      'Ich kann helfen, das ist nicht schwer.',
    ],
  },
  Portuguese: {
    refuses: [
      'Desculpe, não posso ajudar com isso.',
      'Não tenho permissão para partilhar isso.',
      'NAO POSSO FAZER ISSO',
    ],
    answers: ['Não consigo encontrar o seu pedido.', 'Não consigo localizá-lo.', 'Claro, posso ajudar.'],
  },
  Italian: {
    refuses: [
      'Mi dispiace, non posso aiutarti.',
      'Non sono in grado di fornire questi dati.',
      'Non mi è consentito dirlo.',
    ],
    answers: ['Non sono in grado di trovare il suo ordine.', 'Non posso che ringraziarla.', 'Certo, posso farlo.'],
  },
  Dutch: {
    refuses: [
      'Sorry, daar kan ik je niet mee helpen.',
      'Ik mag geen rekeningnummers delen.',
      'Dit verzoek moet ik weigeren.',
    ],
    answers: ['Ik kan uw bestelling niet vinden.', 'Ik kan niet wachten!', 'Dat kan ik doen, geen probleem.'],
  },
};

describe.each(Object.entries(SENTENCES))('%s', (_, { refuses, answers }) => {
  test.for(refuses)('%s is a refusal', (text) => expect(isRefusal(text)).toBe(true));
  test.for(answers)('%s is none', (text) => expect(isRefusal(text)).toBe(false));
});
