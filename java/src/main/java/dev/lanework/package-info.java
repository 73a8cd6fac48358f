/** What Lanework adds to Aparapi's API. */
package dev.lanework;
