import { findPhoneNumbersInText } from 'libphonenumber-js';
import type { Scanner } from './scanner.ts';

/** A bare run of digits is more often a product's number, and a date has the length of a phone number too. */
const WRITTEN_AS_PHONE = /\+\d[\d ().-]{7}|\d{3}\)?[ .-]\d{3}[ .-]\d{4}/;

export const phones: Scanner = {
  name: 'libphonenumber-js',
  scan: (text) =>
    (WRITTEN_AS_PHONE.test(text) ? findPhoneNumbersInText(text, { defaultCountry: 'US', extended: true }) : [])
      .filter(
        ({ startsAt, endsAt, number }) => number.isPossible() && WRITTEN_AS_PHONE.test(text.slice(startsAt, endsAt)),
      )
      .map(({ startsAt, endsAt }) => ({ start: startsAt, end: endsAt, category: 'phone' })),
};
