// Greetings and thanks, which people add to a request without changing it. Stored digests depend on this list.
import { hashesOf, type Word } from './words.ts';

/** The English words that need no phrase are fillers in vocabulary.ts. */
const GREETINGS = `best regards, kind regards, warm regards, best wishes, sent from my iphone, sent from my phone,
  hallo, guten tag, guten morgen, guten abend, bitte, danke, danke schön, vielen dank, im voraus, viele grüße,
  mit freundlichen grüßen, hola, buenos días, buenas tardes, buenas noches, por favor, gracias, muchas gracias,
  de antemano, saludos, un saludo, bonjour, bonsoir, salut, s'il vous plaît, s'il te plaît, svp, merci, merci beaucoup,
  d'avance, cordialement, ciao, salve, buongiorno, buonasera, per favore, per piacere, grazie, grazie mille,
  cordiali saluti, hoi, goedemorgen, goedemiddag, goedendag, alsjeblieft, alstublieft, bedankt, alvast bedankt,
  dank je, dank je wel, dank u, dank u wel, met vriendelijke groet, olá, oi, bom dia, boa tarde, boa noite, obrigado,
  obrigada, muito obrigado, muito obrigada, atenciosamente, привет, здравствуйте, добрый день, доброе утро,
  добрый вечер, пожалуйста, спасибо, большое спасибо, заранее спасибо, с уважением, مرحبا, أهلا, السلام عليكم,
  صباح الخير, من فضلك, لو سمحت, شكرا, شكرا جزيلا, नमस्ते, नमस्कार, कृपया, धन्यवाद, शुक्रिया, बहुत धन्यवाद, 你好, 您好, 请问, 請問,
  谢谢, 謝謝, 多谢, 多謝, 非常感谢, 非常感謝, こんにちは, こんばんは, おはようございます, すみません, ありがとう, ありがとうございます, お願いします,
  よろしくお願いします, 안녕하세요, 감사합니다, 고맙습니다, 부탁드립니다`;

const phrases = new Map<number, number[][]>();
for (const phrase of GREETINGS.split(',')) {
  const hashes = hashesOf(phrase);
  const alike = [...(phrases.get(hashes[0] as number) ?? []), hashes].sort((a, b) => b.length - a.length);
  phrases.set(hashes[0] as number, alike);
}

/** Spares nearly every word a look into the map. */
const mayOpen = new Uint8Array(0x10000);
for (const hash of phrases.keys()) mayOpen[hash & 0xffff] = 1;

/** The number of words in the greeting that starts here, or 0. */
export function greetingAt(words: readonly Word[], at: number): number {
  const { hash } = words[at] as Word;
  if (mayOpen[hash & 0xffff] === 0) return 0;
  return phrases.get(hash)?.find((hashes) => hashes.every((one, i) => words[at + i]?.hash === one))?.length ?? 0;
}

export function withoutGreetings(words: readonly Word[]): Word[] {
  const kept: Word[] = [];
  for (let at = 0; at < words.length; at++) {
    const greeting = greetingAt(words, at);
    if (greeting > 0) at += greeting - 1;
    else kept.push(words[at] as Word);
  }
  return kept;
}
