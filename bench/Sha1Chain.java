import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Key stretching: SHA-1 applied to its own digest, with a private array for the message schedule. */
public class Sha1Chain extends Workload {
    @PrivateMemorySpace(16) int[] schedule = new int[16];
    final int[] digests;
    int rounds = 64;

    Sha1Chain(int scale) { digests = new int[scale << 13]; }

    int rotate(int value, int bits) { return (value << bits) | (value >>> (32 - bits)); }

    @Override public void run() {
        int id = getGlobalId();
        int h0 = id, h1 = 1, h2 = 2, h3 = 3, h4 = 4;
        for (int round = 0; round < rounds; round++) {
            for (int t = 6; t < 15; t++) schedule[t] = 0;
            schedule[0] = h0; schedule[1] = h1; schedule[2] = h2; schedule[3] = h3; schedule[4] = h4;
            schedule[5] = 1 << 31; schedule[15] = 160;
            int a = 0x67452301, b = 0xEFCDAB89, c = 0x98BADCFE, d = 0x10325476, e = 0xC3D2E1F0;
            for (int t = 0; t < 80; t++) {
                if (t >= 16) {
                    schedule[t & 15] = rotate(schedule[(t - 3) & 15] ^ schedule[(t - 8) & 15]
                            ^ schedule[(t - 14) & 15] ^ schedule[t & 15], 1);
                }
                int next = rotate(a, 5) + mix(t, b, c, d) + e + schedule[t & 15];
                e = d; d = c; c = rotate(b, 30); b = a; a = next;
            }
            h0 = a + 0x67452301; h1 = b + 0xEFCDAB89; h2 = c + 0x98BADCFE; h3 = d + 0x10325476; h4 = e + 0xC3D2E1F0;
        }
        digests[id] = h0 ^ h4;
    }

    int mix(int t, int b, int c, int d) {
        if (t < 20) return ((b & c) | (~b & d)) + 0x5A827999;
        if (t < 40) return (b ^ c ^ d) + 0x6ED9EBA1;
        if (t < 60) return ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDC;
        return (b ^ c ^ d) + 0xCA62C1D6;
    }

    /** The JDK's own SHA-1, which uses the processor's SHA instructions: an independent reference. */
    @Override void plain(int id, int pass) {
        try {
            MessageDigest sha = MessageDigest.getInstance("SHA-1");
            byte[] digest = ByteBuffer.allocate(20).putInt(id).putInt(1).putInt(2).putInt(3).putInt(4).array();
            for (int round = 0; round < rounds; round++) digest = sha.digest(digest);
            digests[id] = ByteBuffer.wrap(digest).getInt(0) ^ ByteBuffer.wrap(digest).getInt(16);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override int items() { return digests.length; }
    @Override Object output() { return digests; }
}
